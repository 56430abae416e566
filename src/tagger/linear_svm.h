#pragma once

#include <functional>

#include "tagger/training_set.h"

namespace adlda {

/// For each category, a linear SVM against the rest, on unit vectors of TF-IDF.
struct LinearSvm {
  std::vector<float> scores(std::span<const Feature> features, std::span<const float> idf) const;

  WeightTable weights;  // The last row is the intercepts.
};

/// From the examples that `is_included`. An unlabelled one counts against every category.
LinearSvm fit_svm(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included);

}  // namespace adlda
