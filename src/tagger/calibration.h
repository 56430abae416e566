#pragma once

#include "tagger/training_set.h"

namespace adlda {

/// What the two classifiers say of a document that neither has learned from.
struct ClassScores {
  std::vector<float> of_mixture;
  std::vector<float> of_svm;
  std::uint32_t category = Example::unlabelled;
};

/// Turns scores into probabilities.
struct Calibration {
  /// By category. What they lack of 1 is the probability of none.
  std::vector<double> probabilities(const ClassScores& scores) const;

  double mixture_weight = 1;
  double svm_weight = 1;
  double none_logit = 0;
  std::vector<double> biases;
};

/// Makes the labelled documents' categories as likely as it can, against the same categories in the sample of
/// the corpus. So the labels need not be in proportion, and need no examples of "none".
Calibration calibrate(std::span<const ClassScores> labelled, std::span<const ClassScores> sample,
                      const TrainingSet& training);

}  // namespace adlda
