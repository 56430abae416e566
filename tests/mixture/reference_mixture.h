#pragma once

#include <vector>

#include "mixture/mixture.h"

namespace adlda {

/// The probability of each topic for one document, given the topics of all others: dense, plain and slow. It
/// states what the tuned sampler must draw from. A document is its distinct words.
std::vector<double> reference_mixture_conditional(const std::vector<std::vector<std::size_t>>& documents,
                                                  std::span<const TopicId> topics, std::size_t document,
                                                  std::span<const float> weights, MixturePriors priors,
                                                  std::size_t num_topics);

}  // namespace adlda
