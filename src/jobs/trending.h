#pragma once

#include "jobs/inference.h"
#include "trends/events.h"

namespace adlda {

/// The history in the result of trends that `option` names, if it names one, carried over to `model`.
std::optional<History> earlier_history(const TopicModel& model, const Input& input,
                                       const Option<std::string>& option);

/// Collective. Each topic's share over time, and the events, on rank 0.
std::optional<Trends> follow_topics(const TopicModel& model, Input input, Workers workers,
                                    Messages& messages);

}  // namespace adlda
