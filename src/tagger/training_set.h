#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tagger/features.h"

namespace adlda {

/// A document as the tagger learns from it.
struct Example {
  static constexpr std::uint32_t unlabelled = UINT32_MAX;

  /// Without the seeds that gave it its category, since they say nothing of how well the rest is known.
  std::span<const Feature> context() const {
    return std::span(features).first(features.size() - num_seed_features);
  }

  std::vector<Feature> features;  // Each once.
  std::uint32_t category = unlabelled;
  std::uint32_t topic = 0;  // Its largest.
  std::size_t num_seed_features = 0;
};

/// What is to be learned. The labelled examples come first, and the others are a fair sample of the corpus.
struct TrainingSet {
  std::vector<Example> examples;
  std::size_t num_labelled = 0;
  std::size_t num_categories = 0;
  std::size_t num_topics = 0;
  std::vector<float> idf;          // By feature.
  std::vector<float> most_shares;  // By category: of the corpus, the most that it may plausibly be.
  bool is_exhaustive = false;
  bool rests_on_seeds = false;  // Whether some examples have no label, but only a seed.

  std::span<const Example> labelled() const { return std::span(examples).first(num_labelled); }
  std::span<const Example> unlabelled() const { return std::span(examples).subspan(num_labelled); }
};

/// A weight for each feature and column.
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
  /// Adds `factor` times the feature's row.
  void add_to(std::span<float> sums, FeatureId feature, float factor) const {
    const float* const row = cells.data() + to_index(feature) * width;
    for (std::size_t column = 0; column < width; ++column) sums[column] += factor * row[column];
  }

  std::size_t width = 0;
  std::vector<float> cells;
};

}  // namespace adlda
