#include "base/simd.h"
#include "corpus/copies/min_hash.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "corpus/copies/min_hash_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

void least_products_kernel(std::span<const std::uint32_t> elements, const MinHashValues& multipliers,
                           MinHashValues& least) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint32_t, 16> d;
  const hn::RebindToSigned<decltype(d)> as_signed;
  for (std::size_t at = 0; at < least.size(); at += hn::Lanes(d)) {
    const auto factors = hn::LoadU(d, &multipliers[at]);
    auto smallest = hn::Set(as_signed, INT32_MAX);
    for (const std::uint32_t element : elements)
      smallest = hn::Min(smallest, hn::BitCast(as_signed, hn::Mul(hn::Set(d, element), factors)));
    hn::StoreU(hn::BitCast(d, smallest), d, &least[at]);
  }
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace adlda {

MinHashValues least_products(std::span<const std::uint32_t> elements, const MinHashValues& multipliers) {
  // Whole numbers are the same under every instruction set, so the ranks need not agree on one.
  static const auto kernel = ADLDA_KERNEL_FOR(supported_simd().back(), least_products_kernel);
  MinHashValues least{};
  kernel(elements, multipliers, least);
  return least;
}

}  // namespace adlda
#endif
