#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/special_functions.h"
#include "variational/kernels.h"
#include "variational/reference_kernels.h"

namespace adlda {
namespace {

void plain_digamma(const float* in, float* out, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) out[i] = static_cast<float>(digamma(in[i]));
}

void plain_exp_digamma(const float* in, const float* scales, float floor, float* out, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i)
    out[i] = std::max(floor, static_cast<float>(std::exp(digamma(in[i])) * scales[i]));
}

void plain_e_step(const EStep& document, const EStepRule& rule) {
  const std::span gamma(document.gamma, document.num_topics);
  const std::span theta(document.theta, document.num_topics);
  std::ranges::fill(gamma, 1);
  for (int iteration = 0; iteration < rule.max_iterations; ++iteration) {
    const double of_sum = digamma(std::accumulate(gamma.begin(), gamma.end(), 0.0));
    for (std::size_t k = 0; k < gamma.size(); ++k)
      theta[k] = std::max(rule.floor, static_cast<float>(std::exp(digamma(gamma[k]) - of_sum)));
    for (std::size_t w = 0; w < document.counts.size(); ++w) {
      document.ratios[w] = static_cast<float>(
          document.counts[w] / std::inner_product(theta.begin(), theta.end(), document.word_rows[w], 0.0));
    }
    double change = 0;
    for (std::size_t k = 0; k < gamma.size(); ++k) {
      double next = document.alpha[k];
      for (std::size_t w = 0; w < document.counts.size(); ++w)
        next += double{document.ratios[w]} * theta[k] * document.word_rows[w][k];
      change += std::abs(next - gamma[k]);
      gamma[k] = static_cast<float>(next);
    }
    if (change <= rule.tolerance * std::accumulate(gamma.begin(), gamma.end(), 0.0)) return;
  }
}

void plain_add_rounded(double factor, const float* theta, const float* row, double* sums, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) sums[i] += std::nearbyint(factor * (theta[i] * row[i]));
}

}  // namespace

VariationalKernels reference_kernels() {
  return {plain_digamma, plain_exp_digamma, plain_e_step, plain_add_rounded};
}

}  // namespace adlda
