#pragma once

#include <functional>

#include "tagger/training_set.h"

namespace adlda {

/// A one-vs-rest linear SVM on L2-normalized TF-IDF vectors.
struct LinearSvm {
  std::vector<float> scores(std::span<const Feature> features, std::span<const float> idf) const;
  /// What turns a feature's value times its IDF into its entry in the document's vector.
  static float inverse_norm(std::span<const Feature> features, std::span<const float> idf);

  /// There is a column for each category and a row for each feature. An extra last row holds the intercepts.
  WeightTable weights;
};

/// Fits the SVM to the examples for whose index `is_included` returns true. An unlabelled example is a
/// negative for every category.
LinearSvm fit_svm(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included);

}  // namespace adlda
