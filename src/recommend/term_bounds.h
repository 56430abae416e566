#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace adlda {

/// An upper bound on level * weight / 256, which is 0 only if the level is.
inline std::uint16_t term_bound(std::uint8_t level, std::uint16_t weight) {
  const auto wide = static_cast<std::uint16_t>(level << 8U);
  return static_cast<std::uint16_t>((std::uint32_t{wide} * weight >> 16U) + std::min<std::uint8_t>(level, 1));
}

/// Adds `term_bound(levels[i], weight)` to `bounds[i]` for every level, with the widest SIMD instructions
/// that the processor has.
void add_term_bounds(std::span<const std::uint8_t> levels, std::uint16_t weight,
                     std::span<std::uint16_t> bounds);

}  // namespace adlda
