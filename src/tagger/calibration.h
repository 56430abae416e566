#pragma once

#include "tagger/training_set.h"

namespace adlda {

/// The scores that the two classifiers give a document, one for each category. Calibration needs scores of
/// documents that were held out from fitting.
struct ClassScores {
  std::vector<float> of_mixture;
  std::vector<float> of_svm;
  std::uint32_t category = Example::unlabelled;  // The true category, if it is known.
};

/// Turns scores into probabilities, by a softmax over the categories and "none" (no category). A category's
/// logit is its bias plus a weighted sum of its two scores, and the logit of "none" is a constant.
struct Calibration {
  /// Returns the probability of each category. The remainder up to 1 is the probability of "none".
  std::vector<double> probabilities(const ClassScores& scores) const;

  double mixture_weight = 1;
  double svm_weight = 1;
  double none_logit = 0;
  std::vector<double> biases;
};

/// Fits a calibration by maximum likelihood. Each labelled document's probability of its own category is
/// taken relative to the mean probability of that category in `sample`, a sample of the corpus. The labels
/// therefore need not be in proportion to the categories' sizes, and need not include examples of "none".
Calibration calibrate(std::span<const ClassScores> labelled, std::span<const ClassScores> sample,
                      const TrainingSet& training);

}  // namespace adlda
