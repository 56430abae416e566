#pragma once

#include <cstdint>
#include <span>

#include "base/aligned.h"
#include "base/simd.h"

namespace adlda {

/// Rows of K floats are padded with zeros to this stride, and aligned.
constexpr std::size_t padded_topics(std::size_t num_topics) { return round_up(num_topics, 16); }

struct EStepRule {
  /// A document has converged when the absolute changes to gamma sum to at most this share of gamma's sum.
  float tolerance = 1e-3F;
  int max_iterations = 100;
  /// The least exp(E[ln theta]) and exp(E[ln beta]). Under tiny priors they would otherwise underflow to 0.
  float floor = 1e-14F;
};

/// One document's E-step (Blei, Ng and Jordan, 2003), from gamma = 1:
///   phi_wk is proportional to theta_k beta_wk, and gamma_k = alpha_k + the sum of count_w phi_wk,
/// where theta_k = exp(E[ln theta_k]) and beta_wk = exp(E[ln beta_wk]).
struct EStep {
  std::size_t num_topics;
  const float* alpha;
  std::span<const float* const> word_rows;  // beta_w for each term.
  std::span<const float> counts;
  // The results. With them, count_w phi_wk = ratios[w] theta[k] word_rows[w][k].
  float* gamma;
  float* theta;
  std::span<float> ratios;
};

/// The arithmetic of variational Bayes. `size` is a multiple of 16, and arguments are above 0.
struct VariationalKernels {
  void (*digamma)(const float* in, float* out, std::size_t size);
  /// out[i] = max(floor, exp(digamma(in[i])) scales[i])
  void (*exp_digamma)(const float* in, const float* scales, float floor, float* out, std::size_t size);
  void (*e_step)(const EStep& document, const EStepRule& rule);
  /// sums[i] += round(factor theta[i] row[i]). Doubles add whole numbers exactly, in any order.
  void (*add_rounded)(double factor, const float* theta, const float* row, double* sums, std::size_t size);
};

VariationalKernels vector_kernels(Simd simd);

}  // namespace adlda
