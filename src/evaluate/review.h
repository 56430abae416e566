#pragma once

#include <string>
#include <vector>

#include "evaluate/coherence.h"
#include "model/topic_model.h"
#include "model/topic_similarity.h"

namespace adlda {

/// Suggested edits. Hidden and merged topics are skipped. docs/categories.md gives the rules.
struct Review {
  std::vector<std::vector<std::size_t>> duplicates;  // Each group has its largest topic first.
  std::vector<std::size_t> filler;

  /// The `adlda edit` command that applies them, quoted for a shell. Empty if there are none.
  std::string edit_command(const std::string& model_path) const;
};

/// `scores` are by topic, or empty.
Review review_topics(const TopicModel& model, std::span<const Coherence> scores);

/// Each topic's Kullback-Leibler divergence from the corpus's word distribution (AlSumait et al., 2009).
std::vector<double> distinctness(const TopicModel& model);

}  // namespace adlda
