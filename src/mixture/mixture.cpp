#include "mixture/mixture.h"

#include <numeric>

namespace adlda {

double mixture_prior_for(const Lexicon& lexicon, std::size_t num_topics) {
  constexpr double most_pseudo_share = 0.25;  // Of an average topic's own counts.
  const double words =
      std::accumulate(lexicon.document_frequencies.begin(), lexicon.document_frequencies.end(), 0.0);
  return std::min(plain_mixture_prior,
                  most_pseudo_share * words / static_cast<double>(num_topics * lexicon.size()));
}

std::vector<double> topic_masses(const Rows& counts, std::span<const float> weights, double word_prior,
                                 std::size_t num_topics) {
  std::vector<double> masses(num_topics, word_prior * std::accumulate(weights.begin(), weights.end(), 0.0));
  counts([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount cell : row) masses[to_index(cell.topic)] += weights[to_index(word)] * cell.count;
  });
  return masses;
}

double mixture_log_likelihood(const MixtureInput& input, WeightedCounts prior_counts) {
  const double a = input.priors.size;
  const double b = input.priors.word;
  std::vector<double> prior_masses(input.sizes.size(),
                                   b * std::accumulate(input.weights.begin(), input.weights.end(), 0.0));
  double sum = 0;
  input.counts([&](WordId word, std::span<const TopicCount> row) {
    const double weight = input.weights[to_index(word)];
    for (const TopicCount cell : row) {
      const double prior = prior_counts.at(word, cell.topic);
      sum += weight * (log_gamma(cell.count + b) - log_gamma(prior + b));
      prior_masses[to_index(cell.topic)] += weight * prior;
    }
  });
  const std::vector<double> masses = topic_masses(input.counts, input.weights, b, input.sizes.size());
  double documents = 0;
  for (std::size_t k = 0; k < masses.size(); ++k) {
    const auto size = static_cast<double>(input.sizes[k]);
    sum += log_gamma(size + a) - log_gamma(a) + log_gamma(prior_masses[k]) - log_gamma(masses[k]);
    documents += size;
  }
  const double size_prior_sum = a * static_cast<double>(masses.size());
  return sum + log_gamma(size_prior_sum) - log_gamma(documents + size_prior_sum);
}

}  // namespace adlda
