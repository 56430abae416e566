#pragma once

#include <span>
#include <string>

#include "evaluate/coherence.h"
#include "evaluate/review.h"

namespace adlda {

/// How many of `model`'s topics are coherent by their `scores`, no duplicate of a larger one, and found again
/// in one of `others`, which were trained with another seed. With one alone, its mistakes would count too.
std::size_t count_good_topics(const TopicModel& model, std::span<const Coherence> scores,
                              std::span<const TopicVectors> others);

struct TopicsTrial {
  std::size_t topics;
  std::size_t good_topics;
};

struct ChoiceOfTopics {
  std::size_t topics;
  std::string reason;
};

/// The smallest K that has most of the good topics that any has.
ChoiceOfTopics choose_topics(std::vector<TopicsTrial> trials);

}  // namespace adlda
