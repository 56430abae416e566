#pragma once

#include <span>
#include <vector>

// The Dirichlet that best explains draws of which only the mean logarithms are known, by Newton's method.
namespace adlda {

/// Learning keeps a prior above this, which also bounds the logarithms for their sums in fixed point.
constexpr double min_learned_prior = 1e-4;

/// From `alpha` on. The Hessian is a diagonal plus a constant, so a step takes linear time (Blei, Ng and
/// Jordan, 2003, appendix A).
std::vector<double> fit_dirichlet(std::span<const double> mean_logs, std::vector<double> alpha);

/// The same for `size` equal parameters, from `value` on.
double fit_symmetric_dirichlet(double mean_log, std::size_t size, double value);

}  // namespace adlda
