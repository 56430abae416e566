#pragma once

#include <vector>

#include "base/names.h"

namespace adlda {

/// The instruction sets that kernels are built for, narrowest first. `portable` runs on every processor.
enum class Simd { portable, sse4, avx2, avx512 };
constexpr std::array<std::string_view, 4> names_of(Simd /*tag*/) {
  return {"portable", "sse4", "avx2", "avx512"};
}

/// Those that this processor has and this build has kernels for, the best one last.
std::vector<Simd> supported_simd();

}  // namespace adlda

/// Selects a Highway kernel's version for one instruction set. Highway's own dispatch is process-wide.
#define ADLDA_KERNEL_FOR(simd, kernel)                                                                    \
  std::array<decltype(&HWY_STATIC_DISPATCH(kernel)), 4>{&HWY_STATIC_DISPATCH(kernel),                     \
                                                        HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), \
                                                        HWY_CHOOSE_AVX3(kernel)}                          \
      .at(static_cast<std::size_t>(simd))
