#include "cvb0/sparse_cvb0.h"

#include <utility>

namespace adlda {

// A word keeps gamma only for its entries. The smoothing's part of its conditional, (alpha_k + N_k) times the
// topic's smoothing, is the same for all words, and so is shared out once in each pass.
ExpectedCounts sparse_cvb0(const WordTopics& model, std::span<const Term> terms, std::size_t passes) {
  std::size_t num_entries = 0;
  for (const Term& term : terms) num_entries += model.of(term.word).size;
  std::vector<float> gammas(num_entries);
  std::vector<double> counts(model.num_topics());
  struct Topic {
    float alpha;
    float count;  // After the last round.
  };
  std::vector<Topic> topics(model.num_topics());

  // With all counts at 0, the first round sets gamma in proportion to alpha_k phi_wk.
  for (std::size_t round = 0; round <= passes; ++round) {
    const auto smoothed = [&](std::size_t k) {
      return (double{topics[k].alpha} + topics[k].count) * model.smoothing[k];
    };
    double smoothing_mass = 0;
    for (std::size_t k = 0; k < topics.size(); ++k) {
      topics[k] = {model.alpha[k], static_cast<float>(std::exchange(counts[k], 0))};
      smoothing_mass += smoothed(k);
    }

    double smoothing_factor = 0;
    for (float* gamma = gammas.data(); const Term& term : terms) {
      const std::span entries = model.entries_of(model.of(term.word));
      const auto weight = static_cast<float>(term.weight);
      const float own = std::min(weight, 1.0F);
      auto mass = static_cast<float>(smoothing_mass);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const Topic& topic = topics[entries[i].topic];
        mass += gamma[i] = entries[i].phi * (topic.alpha + (topic.count - own * gamma[i]));
      }
      const float scale = 1 / mass;
      for (std::size_t i = 0; i < entries.size(); ++i)
        counts[entries[i].topic] += weight * (gamma[i] *= scale);
      smoothing_factor += term.weight * scale;
      gamma += entries.size();
    }
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] += smoothing_factor * smoothed(k);
  }
  return ExpectedCounts::from_dense(counts);
}

}  // namespace adlda
