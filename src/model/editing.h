#pragma once

#include <string>
#include <utility>
#include <vector>

#include "model/topic_model.h"

namespace adlda {

struct Edits {
  std::vector<std::pair<std::size_t, std::string>> names;  // An empty one takes the name away.
  std::vector<std::vector<std::size_t>> merges;            // Each lives on under its first number.
  std::vector<std::size_t> hidden;
  std::vector<std::size_t> shown;  // Again.
};

/// Merges come first, and the number of a merged topic then stands for the one that it went into.
TopicModel edited(TopicModel model, const Edits& edits);

/// Moves whatever counts and alpha the merged topics have to those that they went into.
void empty_merged_topics(TopicModel& model);

}  // namespace adlda
