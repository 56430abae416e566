#pragma once

#include "tagger/training_set.h"

namespace adlda {

/// The scores that the two classifiers give a document, one for each category. Calibration needs scores of
/// documents that were held out from fitting.
struct ClassScores {
  std::vector<float> of_mixture;
  std::vector<float> of_svm;
  std::span<const std::uint32_t> categories{};  // The true ones, of a labelled example.
};

/// Turns scores into probabilities, by a softmax over the categories and "none" (no category). A category's
/// logit is its bias plus a weighted sum of its two scores, and the logit of "none" is a constant.
struct Calibration {
  std::vector<double> logits(const ClassScores& scores) const;
  /// Returns the probability of each category. The remainder up to 1 is the probability of "none".
  std::vector<double> probabilities(const ClassScores& scores) const;
  /// Returns the mean of those over `sample`, and last that of "none".
  std::vector<double> mean_probabilities(std::span<const ClassScores> sample) const;

  double mixture_weight = 1;
  double svm_weight = 1;
  double none_logit = 0;
  std::vector<double> biases;
};

/// The logit of "none" when the categories are exhaustive. It gives a probability of 0.
constexpr double impossible_logit = -1e9;
/// The mixture can absorb a neighbouring subject into a category, which the SVM does not do, and the labels
/// do not reveal this. So if "none" is possible, the SVM gets at least this many times the mixture's weight.
constexpr double min_svm_ratio = 6;

/// The fields are those of a TrainingSet.
struct CalibrationTask {
  std::size_t num_categories = 0;
  bool is_exhaustive = false;
  bool rests_on_seeds = false;
};

/// Fits a calibration's weights by maximum likelihood. Each labelled document's probability of its own
/// category is taken relative to the mean probability of that category in `sample`, a sample of the corpus.
/// The labels therefore need not be in proportion to the categories' sizes, and need not include examples of
/// "none".
Calibration calibrate(std::span<const ClassScores> labelled, std::span<const ClassScores> sample,
                      const CalibrationTask& task);

/// Sets the biases from the categories' sizes, which are estimated on `sample` by EM (Saerens et al., 2002).
void fit_biases(Calibration& calibration, std::span<const ClassScores> sample);

}  // namespace adlda
