#pragma once

#include <algorithm>

#include "model/topic_model.h"

namespace adlda {

/// The posterior mean of each topic's share of the tokens of a tiny document, from all their assignments.
inline std::vector<double> enumerated_mix(const TopicModel& model, const std::vector<std::size_t>& words) {
  const std::size_t topics = model.num_topics();
  std::vector<double> shares(topics);
  double sum = 0;
  for (std::vector<std::size_t> z(words.size() + 1); z.back() == 0;) {
    double weight = 1;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto earlier = static_cast<double>(std::count(z.begin(), z.begin() + i, z[i]));
      weight *= (model.priors.alpha[z[i]] + earlier) * model.probability(word_at(words[i]), topic_at(z[i]));
    }
    for (std::size_t i = 0; i < words.size(); ++i) shares[z[i]] += weight;
    sum += weight * static_cast<double>(words.size());
    for (std::size_t i = 0; ++z[i] == topics; ++i) z[i] = 0;
  }
  for (double& share : shares) share /= sum;
  return shares;
}

inline std::vector<Term> terms_of_words(const std::vector<std::size_t>& words) {
  std::vector<Term> terms(words.size());
  std::ranges::transform(words, terms.begin(), [](std::size_t word) { return Term{word_at(word), 1}; });
  collect(terms);
  return terms;
}

}  // namespace adlda
