#include "base/special_functions.h"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>

namespace adlda {
namespace {

namespace policies = boost::math::policies;
using InDouble =
    policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>;

}  // namespace

double log_gamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

double digamma(double x) { return boost::math::digamma(x, InDouble()); }
double trigamma(double x) { return boost::math::trigamma(x, InDouble()); }

}  // namespace adlda
