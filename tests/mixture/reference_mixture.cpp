#include "mixture/reference_mixture.h"

#include <algorithm>
#include <cmath>

#include "base/special_functions.h"

namespace adlda {

std::vector<double> reference_mixture_conditional(const std::vector<std::vector<std::size_t>>& documents,
                                                  std::span<const TopicId> topics, std::size_t document,
                                                  std::span<const float> weights, MixturePriors priors,
                                                  std::size_t num_topics) {
  std::vector<double> conditional;
  for (std::size_t topic = 0; topic < num_topics; ++topic) {
    double size = priors.size;
    std::vector<double> counts(weights.size(), priors.word);
    for (std::size_t other = 0; other < documents.size(); ++other) {
      if (other == document || topics[other] != topic_at(topic)) continue;
      ++size;
      for (const std::size_t word : documents[other]) ++counts[word];
    }
    double mass = 0;
    for (std::size_t word = 0; word < weights.size(); ++word) mass += weights[word] * counts[word];

    // (m_k + a) G(T_k) / G(T_k + U) times the product of (n_wk + b)^u_w, where U is the sum of the u_w.
    double log_weight = std::log(size) + log_gamma(mass);
    for (const std::size_t word : documents[document]) {
      log_weight += weights[word] * std::log(counts[word]);
      mass += weights[word];
    }
    conditional.push_back(log_weight - log_gamma(mass));
  }
  const double largest = std::ranges::max(conditional);
  double sum = 0;
  for (double& value : conditional) sum += value = std::exp(value - largest);
  for (double& value : conditional) value /= sum;
  return conditional;
}

}  // namespace adlda
