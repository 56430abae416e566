#include "variational/document_fit.h"

#include <cmath>

#include "base/special_functions.h"

namespace adlda {

DocumentFit::DocumentFit(const VariationalKernels& kernels, const EStepRule& rule, const Priors& priors)
    : kernels_(kernels),
      rule_(rule),
      num_topics_(priors.num_topics()),
      alpha_(padded_topics(num_topics_)),
      gamma_(alpha_.size()),
      theta_(alpha_.size()),
      digammas_(alpha_.size()) {
  std::ranges::transform(priors.alpha, alpha_.begin(), kernel_prior);
}

void DocumentFit::add_topic_counts(std::span<double> counts) const {
  for (std::size_t k = 0; k < num_topics_; ++k) counts[k] += double{gamma_[k]} - alpha_[k];
}

void DocumentFit::add_log_shares(double unit, std::span<std::int64_t> sums) {
  kernels_.digamma(gamma_.data(), digammas_.data(), gamma_.size());
  const double of_sum = digamma(std::accumulate(gamma_.begin(), gamma_.end(), 0.0));
  for (std::size_t k = 0; k < num_topics_; ++k)
    sums[k] += static_cast<std::int64_t>((digammas_[k] - of_sum) / unit);
}

double DocumentFit::bound() const {
  double sum = 0;
  // At the optimal phi, a word contributes the log of phi's normalizer.
  for (std::size_t i = 0; i < counts_.size(); ++i)
    sum += counts_[i] * std::log(double{counts_[i]} / ratios_[i]);
  double alpha_sum = 0;
  double length = 0;
  for (std::size_t k = 0; k < num_topics_; ++k) {
    const double count = double{gamma_[k]} - alpha_[k];
    sum += dirichlet_term(alpha_[k], count);
    alpha_sum += alpha_[k];
    length += count;
  }
  return sum - dirichlet_term(alpha_sum, length);
}

float word_scale(double total) { return static_cast<float>(std::exp(-digamma(std::max(total, 0.1)))); }

double dirichlet_term(double prior, double count) {
  // The term is of second order in the count, and most counts are this small.
  if (count < 1e-5 * prior) return 0;
  return log_gamma(prior + count) - log_gamma(prior) - count * digamma(prior + count);
}

}  // namespace adlda
