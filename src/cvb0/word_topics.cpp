#include "cvb0/word_topics.h"

namespace adlda {

WordTopics::WordTopics(const TopicModel& model) {
  constexpr double min_smoothing =
      1e-20;  // Times the least alpha, a float can still hold it and its inverse.
  const double beta = kernel_prior(model.priors.beta);
  std::vector<double> masses;
  double smoothing_mass = 0;
  for (std::size_t k = 0; k < model.num_topics(); ++k) {
    masses.push_back(model.counts.topic_totals()[k] + beta * static_cast<double>(model.lexicon.size()));
    alpha.push_back(kernel_prior(model.priors.alpha[k]));
    smoothing.push_back(static_cast<float>(std::max(beta / masses[k], min_smoothing)));
    smoothing_mass += double{alpha[k]} * smoothing[k];
  }

  // Ties are broken by topic, so that the order does not depend on the standard library.
  const auto is_likelier = [&](Entry a, Entry b) {
    return std::pair(alpha[a.topic] * a.phi, b.topic) > std::pair(alpha[b.topic] * b.phi, a.topic);
  };
  words.reserve(model.counts.num_words());
  entries.reserve(model.counts.num_cells());
  model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    double prior_mass = smoothing_mass;
    for (const TopicCount& cell : row) {
      const auto k = static_cast<std::uint32_t>(cell.topic);
      entries.push_back({k, static_cast<float>(cell.count / masses[k])});
      prior_mass += double{alpha[k]} * entries.back().phi;
    }
    words.push_back({entries.size() - row.size(), static_cast<std::uint32_t>(row.size()),
                     static_cast<float>(prior_mass)});
    const std::span<Entry> own = std::span(entries).last(row.size());
    if (own.size() > max_votes) std::ranges::partial_sort(own, own.begin() + max_votes, is_likelier);
  });
}

}  // namespace adlda
