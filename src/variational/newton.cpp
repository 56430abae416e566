#include "variational/newton.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/special_functions.h"
#include "model/priors.h"

namespace adlda {
namespace {

constexpr int max_steps = 100;
constexpr double precision = 1e-6;

}  // namespace

std::vector<double> fit_dirichlet(std::span<const double> mean_logs, std::vector<double> alpha) {
  if (alpha.size() == 1) return alpha;  // It has no effect.
  std::vector<double> gradient(alpha.size());
  std::vector<double> curvature(alpha.size());
  for (int step = 0; step < max_steps; ++step) {
    const double sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
    const double of_sum = digamma(sum);
    double numerator = 0;
    double denominator = -1 / trigamma(sum);
    for (std::size_t k = 0; k < alpha.size(); ++k) {
      gradient[k] = of_sum - digamma(alpha[k]) + mean_logs[k];
      curvature[k] = trigamma(alpha[k]);
      numerator += gradient[k] / curvature[k];
      denominator += 1 / curvature[k];
    }
    if (!(denominator < 0)) break;  // Only by rounding, where one component has nearly all.
    double largest = 0;
    for (std::size_t k = 0; k < alpha.size(); ++k) {
      // Far from the optimum a whole step can leave the positive numbers.
      const double next = std::clamp(alpha[k] + (gradient[k] - numerator / denominator) / curvature[k],
                                     alpha[k] / 3, alpha[k] * 3);
      const double kept = std::clamp(next, min_learned_prior, max_prior);
      largest = std::max(largest, std::abs(kept / alpha[k] - 1));
      alpha[k] = kept;
    }
    if (largest < precision) break;
  }
  return alpha;
}

double fit_symmetric_dirichlet(double mean_log, std::size_t size, double value) {
  const auto n = static_cast<double>(size);
  for (int step = 0; step < max_steps && size > 1; ++step) {
    const double change =
        (digamma(n * value) - digamma(value) + mean_log) / (trigamma(value) - n * trigamma(n * value));
    const double next = std::clamp(std::clamp(value + change, value / 3, value * 3), min_learned_prior, 1.0);
    if (std::abs(next / value - 1) < precision) break;
    value = next;
  }
  return value;
}

}  // namespace adlda
