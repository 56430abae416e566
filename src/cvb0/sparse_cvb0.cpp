#include "cvb0/sparse_cvb0.h"

namespace adlda {

// A word keeps gamma only for its entries. The smoothing's part of its conditional, (alpha_k + N_k) times the
// topic's smoothing, is the same for all words, and so is shared out once in each pass.
ExpectedCounts sparse_cvb0(const WordTopics& model, std::span<const Term> terms, std::size_t passes) {
  std::size_t num_entries = 0;
  for (const Term& term : terms) num_entries += model.of(term.word).size;
  std::vector<float> gammas(num_entries);
  std::vector<double> counts(model.num_topics());
  std::vector<double> old_counts(model.num_topics());

  // With all counts at 0, the first round sets gamma in proportion to alpha_k phi_wk.
  for (std::size_t round = 0; round <= passes; ++round) {
    old_counts.swap(counts);
    std::ranges::fill(counts, 0);
    const auto smoothed = [&](std::size_t k) {
      return (model.alpha[k] + old_counts[k]) * model.smoothing[k];
    };
    double smoothing_mass = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) smoothing_mass += smoothed(k);

    double smoothing_factor = 0;
    for (float* gamma = gammas.data(); const Term& term : terms) {
      const std::span entries = model.entries_of(model.of(term.word));
      const double own = std::min(term.weight, 1.0);
      double mass = smoothing_mass;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto [k, phi] = entries[i];
        mass += gamma[i] = static_cast<float>(phi * (model.alpha[k] + (old_counts[k] - own * gamma[i])));
      }
      const double scale = 1 / mass;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        gamma[i] = static_cast<float>(gamma[i] * scale);
        counts[entries[i].topic] += term.weight * gamma[i];
      }
      smoothing_factor += term.weight * scale;
      gamma += entries.size();
    }
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] += smoothing_factor * smoothed(k);
  }
  return ExpectedCounts::from_dense(counts);
}

}  // namespace adlda
