#pragma once

#include "jobs/inference.h"
#include "trends/bursts.h"

namespace adlda {

struct Trends {
  std::vector<std::string> periods;                   // Those that have documents, in order.
  std::vector<std::uint64_t> documents;               // By period.
  std::vector<std::vector<double>> shares;            // By period and topic.
  std::vector<std::pair<std::string, Burst>> bursts;  // The strongest first, each with its period's name.
  std::vector<std::string> names;                     // Of the topics.
};

/// Collective. Each topic's share over time, on rank 0.
Trends follow_topics(const TopicModel& model, const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
