#include "corpus/copies/min_hash.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/random.h"

namespace adlda {
namespace {

constexpr std::size_t value_bits = 6;
constexpr std::size_t values_per_band = Sketch::band_bits / value_bits;
constexpr std::size_t num_values = Sketch::num_bands * values_per_band;

/// Multiplying by an odd number permutes the 32-bit hashes, so each multiplier gives one MinHash function.
constexpr std::array<std::uint32_t, num_values> multipliers = [] {
  std::array<std::uint32_t, num_values> odd{};
  for (std::size_t i = 0; i < num_values; ++i) odd[i] = static_cast<std::uint32_t>(combine(i)) | 1;
  return odd;
}();

std::uint64_t eight_values(const std::uint8_t* bytes) {
  const auto* const at = reinterpret_cast<const char*>(bytes);
  return load_fixed<std::uint32_t>(at) | std::uint64_t{load_fixed<std::uint16_t>(at + 4)} << 32;
}

}  // namespace

Sketch::Sketch(std::span<const std::uint32_t> elements) {
  if (elements.empty()) return;
  const MinHashValues least = least_products(elements, multipliers);
  for (std::size_t index = 0; index < num_bands; ++index) {
    std::uint64_t packed = 0;
    for (std::size_t i = 0; i < values_per_band; ++i)
      packed = packed << value_bits | scramble(static_cast<std::uint64_t>(
                                          static_cast<std::int32_t>(least[index * values_per_band + i]))) >>
                                          (64 - value_bits);
    std::memcpy(&bytes_[3 * index], &packed, 3);
  }
}

std::size_t Sketch::distance(const Sketch& other) const {
  // Eight values at a time. The sum carries into the top bit of each that is not 0.
  constexpr std::uint64_t lowest_bits = 0x041041041041;
  constexpr std::uint64_t lower_bits = lowest_bits * ((1 << (value_bits - 1)) - 1);
  std::uint64_t counts = 0;
  for (std::size_t at = 0; at < bytes_.size(); at += value_bits) {
    const std::uint64_t difference = eight_values(&bytes_[at]) ^ eight_values(&other.bytes_[at]);
    counts += (((difference & lower_bits) + lower_bits) | difference) >> (value_bits - 1) & lowest_bits;
  }
  return counts * lowest_bits >> (7 * value_bits) & ((1 << value_bits) - 1);
}

}  // namespace adlda
