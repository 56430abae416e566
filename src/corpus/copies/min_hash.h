#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace adlda {

using MinHashValues = std::array<std::uint32_t, 32>;

/// For each multiplier, the least of its products with `elements`. They wrap at 32 bits, and compare as
/// signed numbers.
MinHashValues least_products(std::span<const std::uint32_t> elements, const MinHashValues& multipliers);

/// b-bit MinHash (Broder, 1997; Li and König, 2010). The share of values on which two sketches agree
/// estimates the Jaccard similarity of their sets. Values are grouped into bands for locality-sensitive
/// hashing: similar sketches nearly always share a band. docs/results.md gives the recall.
class Sketch {
 public:
  static constexpr std::size_t num_bands = 8;
  static constexpr std::size_t band_bits = 24;

  /// The sketch of the empty set.
  Sketch() = default;
  /// `elements` are hashes.
  explicit Sketch(std::span<const std::uint32_t> elements);

  bool empty() const { return (band(0) | band(1)) == 0; }
  std::uint32_t band(std::size_t index) const {
    return bytes_[3 * index] | bytes_[3 * index + 1] << 8 | bytes_[3 * index + 2] << 16;
  }
  /// How many of their 32 values differ.
  std::size_t distance(const Sketch& other) const;

 private:
  std::array<std::uint8_t, num_bands * band_bits / 8> bytes_{};
};

}  // namespace adlda
