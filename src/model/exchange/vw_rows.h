#pragma once

#include <cstdint>
#include <string_view>

namespace adlda {

/// Vowpal Wabbit's feature hashing. Its models store no words, so the hash is part of their format.
struct VwRows {
  std::size_t bits = 18;
  bool hash_all = false;  // Otherwise a name of digits is its own hash.
  std::uint32_t seed = 0;

  std::size_t size() const { return std::size_t{1} << bits; }
  /// A feature's `base` is its namespace's hash, and a namespace's is the seed.
  std::uint32_t hash(std::string_view name, std::uint32_t base) const;
  /// For a feature in no namespace.
  std::size_t row_of(std::string_view name) const { return hash(name, hash({}, seed)) % size(); }
};

}  // namespace adlda
