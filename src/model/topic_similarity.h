#pragma once

#include <map>

#include "model/top_words.h"

namespace adlda {

/// Topics as unit vectors over their leading words, to be compared within a model or between two.
class TopicVectors {
 public:
  explicit TopicVectors(const TopicModel& model);

  /// The nonzero cosines between `topic` and the topics of `other`.
  std::map<std::size_t, double> cosines(std::size_t topic, const TopicVectors& other) const;

 private:
  std::vector<std::vector<std::pair<std::string, double>>> by_topic_;
  std::map<std::string, std::vector<std::pair<std::size_t, double>>> by_word_;
};

}  // namespace adlda
