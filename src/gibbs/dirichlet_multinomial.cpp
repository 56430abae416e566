#include "gibbs/dirichlet_multinomial.h"

#include <cmath>

#include "base/special_functions.h"

namespace adlda {
namespace {

constexpr int fixed_point_steps = 10;
/// Over a wider gap, one call of the function is cheaper than its steps.
constexpr std::int64_t max_single_steps = 8;

/// The sum over the histogram of f(prior + value) - f(prior), given `step`(x) = f(x + 1) - f(x).
template <class Step>
double sum_of_rises(const Histogram& histogram, double prior, double (*f)(double), Step step) {
  double sum = 0;
  double rise = 0;
  std::int64_t reached = 0;
  for (const Bin bin : histogram) {
    if (bin.value - reached > max_single_steps) {
      rise = f(prior + static_cast<double>(bin.value)) - f(prior);
      reached = bin.value;
    }
    for (; reached < bin.value; ++reached) rise += step(prior + static_cast<double>(reached));
    sum += static_cast<double>(bin.frequency) * rise;
  }
  return sum;
}

double log_gamma_rises(const Histogram& histogram, double prior) {
  return sum_of_rises(histogram, prior, log_gamma, [](double x) { return std::log(x); });
}

double digamma_rises(const Histogram& histogram, double prior) {
  return sum_of_rises(histogram, prior, digamma, [](double x) { return 1 / x; });
}

}  // namespace

double log_likelihood_of_documents(const DocumentHistograms& documents, const Priors& priors) {
  double sum = -log_gamma_rises(documents.lengths, priors.alpha_sum());
  for (std::size_t k = 0; k < priors.num_topics(); ++k)
    sum += log_gamma_rises(documents.of_topic[k], priors.alpha[k]);
  return sum;
}

double log_likelihood_of_words(const TopicWordCounts& counts, const Histogram& cells, double beta,
                               WeightedCounts word_prior) {
  const auto rise = [](double prior, double count) { return log_gamma(prior + count) - log_gamma(prior); };
  double sum = 0;
  if (!word_prior) {
    sum = log_gamma_rises(cells, beta);
  } else {
    counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
      for (const TopicCount& cell : row) sum += rise(beta + word_prior.at(word, cell.topic), cell.count);
    });
  }
  for (std::size_t k = 0; k < counts.topic_totals.size(); ++k) {
    sum -= rise(beta * static_cast<double>(counts.tiling.num_words) + word_prior.total(k),
                static_cast<double>(counts.topic_totals[k]));
  }
  return sum;
}

// A weak Gamma(1.001, 1) prior on each alpha keeps that of an empty topic above 0, so that it can fill again.
void improve_alpha(const DocumentHistograms& documents, std::vector<double>& alpha) {
  for (int step = 0; step < fixed_point_steps; ++step) {
    const double denominator =
        digamma_rises(documents.lengths, std::accumulate(alpha.begin(), alpha.end(), 0.0)) + 1;
    for (std::size_t k = 0; k < alpha.size(); ++k) {
      const double numerator = alpha[k] * digamma_rises(documents.of_topic[k], alpha[k]) + 1.001;
      alpha[k] = std::clamp(numerator / denominator, min_prior, max_prior);
    }
  }
}

void improve_beta(const TopicWordCounts& counts, const Histogram& cells, double& beta) {
  const auto num_words = static_cast<double>(counts.tiling.num_words);
  for (int step = 0; step < fixed_point_steps; ++step) {
    const double empty = digamma(num_words * beta);
    double denominator = 0;
    for (const std::int64_t total : counts.topic_totals)
      denominator += digamma(num_words * beta + static_cast<double>(total)) - empty;
    if (denominator <= 0) return;
    // On a tiny corpus the likelihood can rise with beta for ever, and all topics would become one.
    beta = std::clamp(beta * digamma_rises(cells, beta) / (num_words * denominator), min_prior, 1.0);
  }
}

}  // namespace adlda
