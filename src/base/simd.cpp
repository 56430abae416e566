#include "base/simd.h"

#include <hwy/targets.h>

namespace adlda {

std::vector<Simd> supported_simd() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<Simd> supported{Simd::portable};
  if ((targets & HWY_SSE4) != 0) supported.push_back(Simd::sse4);
  if ((targets & HWY_AVX2) != 0) supported.push_back(Simd::avx2);
  if ((targets & HWY_AVX3) != 0) supported.push_back(Simd::avx512);
  return supported;
}

}  // namespace adlda
