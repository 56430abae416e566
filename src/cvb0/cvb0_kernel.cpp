#include "cvb0/cvb0_kernel.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cvb0/cvb0_kernel.cpp"
#include <hwy/foreach_target.h>

#include "base/vector_ops-inl.h"

// A post must get the same mix on every host, so sums have one order whatever the width of a vector.

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {
namespace {

/// Adds the upper half of the lanes to the lower half, until one lane is left.
template <class D>
HWY_INLINE float sum_by_halves([[maybe_unused]] D d, hn::Vec<D> v) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) > 1) {
    const hn::Half<D> half;
    return sum_by_halves(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
  }
#endif
  return hn::GetLane(v);
}

/// Lane i is the sum of `term` over the candidates `first` + i + any multiple of `step`.
template <std::size_t step, class Term>
HWY_INLINE hn::Vec<Floats> strided_sums(std::size_t first, std::size_t width, const Term& term) {
  if constexpr (step < candidate_group) {
    return hn::Add(strided_sums<2 * step>(first, width, term),
                   strided_sums<2 * step>(first + step, width, term));
  } else {
    auto sums = term(first);
    for (std::size_t k = first + step; k < width; k += step) sums = hn::Add(sums, term(k));
    return sums;
  }
}

/// `term(k)` is a vector of the terms from candidate k on.
template <class Term>
HWY_INLINE float sum_over_candidates(std::size_t width, const Term& term) {
  return sum_by_halves(Floats(), strided_sums<float_lanes>(0, width, term));
}

/// The unnormalized gamma of a word's candidates. A word of less than one token takes only its weight out of
/// N.
HWY_INLINE hn::Vec<Floats> conditional(hn::Vec<Floats> alpha, hn::Vec<Floats> counts, hn::Vec<Floats> phi,
                                       hn::Vec<Floats> gamma, float weight) {
  const Floats d;
  const auto others = hn::Sub(counts, hn::Mul(gamma, hn::Set(d, std::min(weight, 1.0F))));
  return hn::Mul(phi, hn::Add(alpha, others));
}

HWY_INLINE void start(const Cvb0Document document) {
  const Floats d;
  const std::size_t width = document.width;
  for (std::size_t k = 0; k < width; k += float_lanes) {
    const auto alpha = hn::Load(d, document.alpha + k);
    const auto smoothing = hn::Load(d, document.smoothing + k);
    auto counts = hn::Zero(d);
    for (std::size_t at = k; const Cvb0Word& word : document.words) {
      const auto phi = hn::Add(hn::Load(d, document.phi + at), smoothing);
      const auto gamma = hn::Mul(hn::Mul(alpha, phi), hn::Set(d, word.scale));
      hn::Store(phi, d, document.phi + at);
      hn::Store(gamma, d, document.gamma + at);
      counts = hn::Add(counts, hn::Mul(gamma, hn::Set(d, word.weight)));
      at += width;
    }
    hn::Store(counts, d, document.counts + k);
  }
  for (const float* gamma = document.gamma; Cvb0Word & word : document.words) {
    const float on_candidates =
        sum_over_candidates(width, [&](std::size_t k) HWY_ATTR { return hn::Load(d, gamma + k); });
    word.other_mass = word.prior_mass * std::max(1 - on_candidates, 0.0F);
    gamma += width;
  }
}

HWY_INLINE void pass(const Cvb0Document document) {
  const Floats d;
  const std::size_t width = document.width;
  for (std::size_t row = 0; Cvb0Word & word : document.words) {
    const float mass = sum_over_candidates(width, [&](std::size_t k) HWY_ATTR {
      return conditional(hn::Load(d, document.alpha + k), hn::Load(d, document.counts + k),
                         hn::Load(d, document.phi + row + k), hn::Load(d, document.gamma + row + k),
                         word.weight);
    });
    word.scale = 1 / (mass + word.other_mass);
    row += width;
  }
  for (std::size_t k = 0; k < width; k += float_lanes) {
    const auto alpha = hn::Load(d, document.alpha + k);
    const auto old_counts = hn::Load(d, document.counts + k);
    auto counts = hn::Zero(d);
    for (std::size_t at = k; const Cvb0Word& word : document.words) {
      const auto mass = conditional(alpha, old_counts, hn::Load(d, document.phi + at),
                                    hn::Load(d, document.gamma + at), word.weight);
      const auto gamma = hn::Mul(mass, hn::Set(d, word.scale));
      hn::Store(gamma, d, document.gamma + at);
      counts = hn::Add(counts, hn::Mul(gamma, hn::Set(d, word.weight)));
      at += width;
    }
    hn::Store(counts, d, document.counts + k);
  }
}

}  // namespace

void fit_by_cvb0(const Cvb0Document& document, std::size_t passes) {
  for (Cvb0Word& word : document.words) word.scale = 1 / word.prior_mass;
  start(document);
  for (; passes > 0; --passes) pass(document);
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace adlda {

Cvb0Kernel cvb0_kernel(Simd simd) { return ADLDA_KERNEL_FOR(simd, fit_by_cvb0); }

}  // namespace adlda
#endif
