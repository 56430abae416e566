#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tagger/features.h"

namespace adlda {

/// A document in the form that the tagger is fitted to.
struct Example {
  static constexpr std::uint32_t unlabelled = UINT32_MAX;

  /// Returns the features other than those of seed words. An example that got its category from a seed is
  /// trivially recognized by that seed, which would say nothing about how well other documents are
  /// classified.
  std::span<const Feature> context() const {
    return std::span(features).first(features.size() - num_seed_features);
  }

  std::vector<Feature> features;  // No feature occurs twice.
  std::uint32_t category = unlabelled;
  std::uint32_t topic = 0;            // The document's largest topic.
  std::size_t num_seed_features = 0;  // The features of seed words come last in `features`.
};

/// The data that a tagger is fitted to. The labelled examples come first, and the rest are an unbiased sample
/// of the unlabelled documents.
struct TrainingSet {
  std::vector<Example> examples;
  std::size_t num_labelled = 0;
  std::size_t num_categories = 0;
  std::size_t num_topics = 0;
  std::vector<float> idf;  // Indexed by feature.
  /// For each category, the largest fraction of the corpus that it can plausibly cover.
  std::vector<float> max_shares;
  /// If true, every document is assumed to belong to one of the categories.
  bool is_exhaustive = false;
  /// True if some category has too few labels, so that documents with its seed words serve as its examples.
  bool rests_on_seeds = false;

  std::span<const Example> labelled() const { return std::span(examples).first(num_labelled); }
  std::span<const Example> unlabelled() const { return std::span(examples).subspan(num_labelled); }
};

/// A dense row-major matrix with a row for each feature. Its columns are categories or mixture components.
struct WeightTable {
  WeightTable() = default;
  WeightTable(std::size_t num_features, std::size_t num_columns)
      : width(num_columns), cells(num_features * num_columns) {}

  std::span<float> operator[](FeatureId feature) {
    return std::span(cells).subspan(to_index(feature) * width, width);
  }
  std::span<const float> operator[](FeatureId feature) const {
    return std::span(cells).subspan(to_index(feature) * width, width);
  }
  /// Adds `factor` times the feature's row to `sums`.
  void add_to(std::span<float> sums, FeatureId feature, float factor) const {
    const float* const row = cells.data() + to_index(feature) * width;
    for (std::size_t column = 0; column < width; ++column) sums[column] += factor * row[column];
  }

  std::size_t width = 0;
  std::vector<float> cells;
};

}  // namespace adlda
