// Highway compiles this once for each instruction set, so its guard toggles.
#if defined(ADLDA_VECTOR_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ADLDA_VECTOR_OPS_INL_H
#undef ADLDA_VECTOR_OPS_INL_H
#else
#define ADLDA_VECTOR_OPS_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vector of floats. Arrays are padded to 16, which every width divides.
using Floats = hn::CappedTag<float, 16>;
constexpr std::size_t float_lanes = hn::MaxLanes(Floats());

template <class D>
HWY_INLINE float sum_of_lanes(D d, hn::Vec<D> v) {
  return hn::GetLane(hn::SumOfLanes(d, v));
}

/// Lane i of the result is lane i - `by` of `v`, or 0.
template <int by, class D>
HWY_INLINE hn::Vec<D> shift_up(D d, hn::Vec<D> v) {
  const hn::RebindToSigned<D> di;
  const auto sources = hn::And(hn::Iota(di, -by), hn::Set(di, static_cast<int>(hn::MaxLanes(D())) - 1));
  return hn::IfThenZeroElse(hn::FirstN(d, by), hn::TableLookupLanes(v, hn::IndicesFromVec(d, sources)));
}

/// Lane i of the result is the sum of lanes 0 to i.
template <int step = 1, class D>
HWY_INLINE hn::Vec<D> prefix_sums(D d, hn::Vec<D> v) {
  if constexpr (step >= hn::MaxLanes(D())) {
    return v;
  } else {
    return prefix_sums<2 * step>(d, hn::Add(v, shift_up<step>(d, v)));
  }
}

/// The last lane, in all lanes.
template <class D>
HWY_INLINE hn::Vec<D> last_lane(D d, hn::Vec<D> v) {
  const hn::RebindToSigned<D> di;
  return hn::TableLookupLanes(v, hn::IndicesFromVec(d, hn::Set(di, static_cast<int>(hn::MaxLanes(D())) - 1)));
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
