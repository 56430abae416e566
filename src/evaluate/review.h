#pragma once

#include <map>
#include <string>
#include <vector>

#include "evaluate/coherence.h"
#include "model/topic_model.h"

namespace adlda {

/// Topics as unit vectors over their leading words, to be compared within a model or between two.
class TopicVectors {
 public:
  explicit TopicVectors(const TopicModel& model);

  /// The cosine of this one's `topic` with each of `other`'s, but for those that are 0.
  std::map<std::size_t, double> cosines(std::size_t topic, const TopicVectors& other) const;

 private:
  std::vector<std::vector<std::pair<std::string, double>>> by_topic_;
  std::map<std::string, std::vector<std::pair<std::size_t, double>>> by_word_;
};

/// What `edit` could mend. Hidden and merged topics are passed over. docs/categories.md gives the rules.
struct Review {
  std::vector<std::vector<std::size_t>> duplicates;  // Each group has its largest topic first.
  std::vector<std::size_t> filler;

  /// The command, fit for a shell; empty if there is nothing to mend.
  std::string edit_command(const std::string& model_path) const;
};

/// `scores` are by topic, or empty.
Review review_topics(const TopicModel& model, std::span<const Coherence> scores);

/// How far each topic is from the corpus's words as a whole (Kullback-Leibler).
std::vector<double> distinctness(const TopicModel& model);

}  // namespace adlda
