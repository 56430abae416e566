#pragma once

#include <span>
#include <string>

#include "evaluate/coherence.h"
#include "evaluate/review.h"

namespace adlda {

/// Counts the topics that are coherent by `scores`, duplicate no larger topic, and recur in one of `others`.
/// Those are trained with another seed; several are used so that one run's mistakes do not lower the count.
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

/// The smallest K whose number of good topics is close to the largest that any K reaches.
ChoiceOfTopics choose_topics(std::vector<TopicsTrial> trials);

}  // namespace adlda
