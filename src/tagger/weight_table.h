#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "tagger/features.h"

namespace adlda {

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
  /// Sets `sums` to the sum of the features' rows, each times `factor_of(feature)`.
  template <class Factor>
  void sum_rows(std::span<float> sums, std::span<const Feature> features, Factor factor_of) const {
    if (width >= 16) return sum_in_blocks<16>(sums, features, factor_of);
    if (width >= 8) return sum_in_blocks<8>(sums, features, factor_of);
    if (width >= 4) return sum_in_blocks<4>(sums, features, factor_of);
    sum_in_blocks<1>(sums, features, factor_of);
  }

  std::size_t width = 0;
  std::vector<float> cells;

 private:
  /// A block of columns of a fixed size is summed in registers. The last block may overlap the one before it.
  template <std::size_t block_size, class Factor>
  void sum_in_blocks(std::span<float> sums, std::span<const Feature> features, Factor factor_of) const {
    for (std::size_t done = 0; done < width; done += block_size) {
      const std::size_t first = std::min(done, width - block_size);
      std::array<float, block_size> block{};
      for (const Feature feature : features) {
        const float* const row = cells.data() + to_index(feature.id) * width + first;
        const float factor = factor_of(feature);
        for (std::size_t column = 0; column < block_size; ++column) block[column] += factor * row[column];
      }
      std::ranges::copy(block, &sums[first]);
    }
  }
};

}  // namespace adlda
