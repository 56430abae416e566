#include "recommend/term_bounds.h"

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recommend/term_bounds.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

/// The compiler vectorizes this plain loop for each instruction set.
void term_bounds_kernel(std::span<const std::uint8_t> levels, std::uint16_t weight,
                        std::span<std::uint16_t> bounds) {
  for (std::size_t i = 0; i < levels.size(); ++i) bounds[i] += term_bound(levels[i], weight);
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace adlda {

void add_term_bounds(std::span<const std::uint8_t> levels, std::uint16_t weight,
                     std::span<std::uint16_t> bounds) {
  static const auto kernel = ADLDA_KERNEL_FOR(supported_simd().back(), term_bounds_kernel);
  kernel(levels, weight, bounds);
}

}  // namespace adlda
#endif
