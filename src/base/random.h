#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace adlda {

/// SplitMix64's output function: every input bit affects every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// A seed or a hash that depends on all the numbers and on their order.
template <class... Numbers>
constexpr std::uint64_t combine(Numbers... numbers) {
  std::uint64_t key = 0;
  ((key = scramble(key + 0x9E3779B97F4A7C15) ^ static_cast<std::uint64_t>(numbers)), ...);
  return scramble(key);
}

/// SplitMix64 (Steele, Lea and Flood, 2014). Unlike <random>'s distributions, it gives portable results.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return scramble(state_ += 0x9E3779B97F4A7C15); }
  /// In [0, 1).
  double uniform() { return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53; }
  float uniform_float() { return static_cast<float>(static_cast<std::int32_t>(next() >> 40)) * 0x1p-24F; }
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(bound));
  }

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace adlda
