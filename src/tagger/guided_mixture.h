#pragma once

#include <functional>

#include "tagger/training_set.h"

namespace adlda {

/// The most components that are made from the topics which no category claims.
constexpr std::size_t max_free_components = 9;

/// A naive Bayes classifier that also learns from unlabelled documents, by EM (Nigam et al., 2000). The first
/// components of the mixture are the categories. Any further ones, called free components, model the
/// documents that belong to no category.
struct GuidedMixture {
  /// Returns each category's score, minus the score of the best free component if there is one.
  std::vector<float> scores(std::span<const Feature> features, std::size_t num_categories) const;
  /// What the sums of a document's gains are multiplied by.
  float scale(std::span<const Feature> features) const;

  /// For each feature and component, the feature's weight times ln(p(feature | component) / p(feature)).
  WeightTable gains;
  /// For each feature, how informative it is about the component.
  std::vector<float> weights;
};

/// Fits the mixture to all unlabelled examples, and to the labelled ones for whose index `is_included`
/// returns true. `unlabelled_scores` is filled with the leave-one-out scores of the first unlabelled
/// examples, as many as it has room for.
GuidedMixture fit_mixture(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included,
                          int em_steps, std::span<std::vector<float>> unlabelled_scores);

}  // namespace adlda
