#pragma once

#include <functional>

#include "tagger/training_set.h"

namespace adlda {

/// Naive Bayes that also learns from unlabelled documents, by EM (Nigam et al., 2000). Its first parts are
/// the categories, and any others take the documents that belong to none.
struct GuidedMixture {
  /// The categories' scores, less the best of the other parts'.
  std::vector<float> scores(std::span<const Cue> cues, std::size_t num_categories) const;

  WeightTable gains;           // A cue's weight times the log of its lift in each part.
  std::vector<float> weights;  // How much each cue says of the part.
};

/// From the labelled examples that `takes`, and all the others. `of_unlabelled` gets the scores of the first
/// so many of those, each as if it had been left out.
GuidedMixture fit_mixture(const Lesson& lesson, const std::function<bool(std::size_t)>& takes,
                          std::span<std::vector<float>> of_unlabelled);

}  // namespace adlda
