#include "mixture/mixture.h"

#include <numeric>

#include "model/word_weights.h"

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
    for (const TopicCount& cell : row) masses[to_index(cell.topic)] += weights[to_index(word)] * cell.count;
  });
  return masses;
}

std::vector<double> topic_masses(const RowsOf& counts_of, std::span<const float> weights, double word_prior,
                                 std::size_t num_topics, Workers workers) {
  constexpr double unit = 0x1p-24;
  std::vector by_worker(workers.threads.size(), std::vector<std::int64_t>(num_topics));
  for_each_part(workers, [&](Part part, std::size_t worker) {
    counts_of(words_of(part))(
        [&, sums = by_worker[worker].data()](WordId word, std::span<const TopicCount> row) {
          const double units = weights[to_index(word)] / unit;
          for (const TopicCount& cell : row)
            sums[to_index(cell.topic)] += static_cast<std::int64_t>(units * cell.count);
        });
  });
  std::vector<std::int64_t> sums(num_topics);
  for (const auto& part : by_worker) std::ranges::transform(sums, part, sums.begin(), std::plus{});
  workers.ranks.allreduce_sum(sums);
  std::vector<double> masses(num_topics, word_prior * std::accumulate(weights.begin(), weights.end(), 0.0));
  for (std::size_t k = 0; k < num_topics; ++k) masses[k] += unit * static_cast<double>(sums[k]);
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
    for (const TopicCount& cell : row) {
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
