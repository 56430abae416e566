#pragma once

#include <array>
#include <cstring>

#include "base/hash.h"

namespace adlda {

/// 88 bits of a hash, which stand for an id or a vector. A Vocabulary holds so few bytes inline, and among a
/// billion values two share them with a probability below one in a hundred million.
class Digest {
 public:
  Digest() = default;
  explicit Digest(std::string_view value) {
    const XXH128_hash_t hash = XXH3_128bits(value.data(), value.size());
    std::memcpy(bytes_.data(), &hash, bytes_.size());
  }

  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::array<char, 11> bytes_{};
};

}  // namespace adlda
