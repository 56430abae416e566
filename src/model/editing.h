#pragma once

#include <string>
#include <utility>
#include <vector>

#include "model/topic_model.h"

namespace adlda {

struct Edits {
  std::vector<std::pair<std::size_t, std::string>> names;  // An empty name removes the name.
  std::vector<std::vector<std::size_t>> merges;            // Each group merges into its first topic.
  std::vector<std::size_t> hidden;
  std::vector<std::size_t> shown;  // Hidden topics to show again.
};

/// Merges are applied first. In the other edits, a merged topic's number then refers to its target.
TopicModel edited(TopicModel model, const Edits& edits);

/// Moves the counts and alpha of merged topics to their targets.
void empty_merged_topics(TopicModel& model);

}  // namespace adlda
