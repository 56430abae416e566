#pragma once

#include <functional>

#include "tagger/training_set.h"

namespace adlda {

/// Naive Bayes that also learns from unlabelled documents, by EM (Nigam et al., 2000). Its first components
/// are the categories, and any others take the documents that belong to none.
struct GuidedMixture {
  /// The categories' scores, less the best of the other components'.
  std::vector<float> scores(std::span<const Feature> features, std::size_t num_categories) const;

  WeightTable gains;           // A feature's weight times the log of its lift in each component.
  std::vector<float> weights;  // How much each feature says of the component.
};

/// From the labelled examples that `is_included`, and all the others. `of_unlabelled` gets the scores of the
/// first so many of those, each as if it had been left out.
GuidedMixture fit_mixture(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included,
                          std::span<std::vector<float>> of_unlabelled);

}  // namespace adlda
