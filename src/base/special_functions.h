#pragma once

namespace adlda {

// For x > 0. Unlike std::lgamma, `log_gamma` is thread-safe.
double log_gamma(double x);
double digamma(double x);
double trigamma(double x);

}  // namespace adlda
