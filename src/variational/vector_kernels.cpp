#include "variational/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variational/vector_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "base/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;

constexpr float max_stepped = 1e8F;  // Its fourth power must not overflow.
constexpr float max_exponent = 45;   // Below e^-45 the floor applies anyway, and subnormal numbers are slow.
constexpr std::size_t vectors_at_once = 4;

// digamma(x) = ln(shifted(x)) - steps(x), from four uses of the recurrence digamma(x + 1) = digamma(x) + 1/x
// (Abramowitz and Stegun, 6.3.5).

/// exp(digamma(x + 4)), from its series in t = x + 7/2. The error is below 2e-7.
HWY_INLINE Vector shifted(Vector x) {
  const Floats d;
  const auto t = hn::Add(x, hn::Set(d, 3.5F));
  const auto inverse = hn::Div(hn::Set(d, 1), t);
  const auto square = hn::Mul(inverse, inverse);
  const auto series =
      hn::MulAdd(hn::MulAdd(hn::Set(d, 10313.0F / 2903040), square, hn::Set(d, -37.0F / 5760)), square,
                 hn::Set(d, 1.0F / 24));
  return hn::MulAdd(series, inverse, t);
}

/// 1/x + 1/(x + 1) + 1/(x + 2) + 1/(x + 3), with one division.
HWY_INLINE Vector steps(Vector unbounded) {
  const Floats d;
  const auto two = hn::Set(d, 2);
  const auto three = hn::Set(d, 3);
  const auto x = hn::Min(unbounded, hn::Set(d, max_stepped));
  const auto p = hn::Mul(x, hn::Add(x, three));
  return hn::Div(hn::Mul(hn::MulAdd(two, x, three), hn::MulAdd(two, p, two)), hn::Mul(p, hn::Add(p, two)));
}

HWY_INLINE Vector exp_digamma(Vector x) {
  const Floats d;
  return hn::Mul(shifted(x), hn::Exp(d, hn::Neg(hn::Min(steps(x), hn::Set(d, max_exponent)))));
}

HWY_INLINE float dot(const float* a, const float* b, std::size_t size) {
  const Floats d;
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * float_lanes <= size; i += 2 * float_lanes) {
    even = hn::MulAdd(hn::Load(d, a + i), hn::Load(d, b + i), even);
    odd = hn::MulAdd(hn::Load(d, a + i + float_lanes), hn::Load(d, b + i + float_lanes), odd);
  }
  if (i < size) even = hn::MulAdd(hn::Load(d, a + i), hn::Load(d, b + i), even);
  return sum_of_lanes(d, hn::Add(even, odd));
}

/// Updates `width` vectors of gamma from topic k on. Several at once hide the latency of the sums.
template <std::size_t width>
HWY_INLINE void update_gamma(const EStep& document, std::size_t k, Vector& change, Vector& total) {
  const Floats d;
  // NOLINTNEXTLINE(*-avoid-c-arrays): std::array's constructor lacks the target's attributes on Arm.
  Vector sums[width];
  for (Vector& sum : sums) sum = hn::Zero(d);
  for (std::size_t w = 0; w < document.ratios.size(); ++w) {
    const auto ratio = hn::Set(d, document.ratios[w]);
    for (std::size_t i = 0; i < width; ++i)
      sums[i] = hn::MulAdd(ratio, hn::Load(d, document.word_rows[w] + k + i * float_lanes), sums[i]);
  }
  for (std::size_t i = 0; i < width; ++i, k += float_lanes) {
    const auto next = hn::MulAdd(sums[i], hn::Load(d, document.theta + k), hn::Load(d, document.alpha + k));
    change = hn::Add(change, hn::Abs(hn::Sub(next, hn::Load(d, document.gamma + k))));
    total = hn::Add(total, next);
    hn::Store(next, d, document.gamma + k);
  }
}

}  // namespace

void digamma_kernel(const float* in, float* out, std::size_t size) {
  const Floats d;
  for (std::size_t i = 0; i < size; i += float_lanes) {
    const auto x = hn::Load(d, in + i);
    hn::Store(hn::Sub(hn::Log(d, shifted(x)), steps(x)), d, out + i);
  }
}

void exp_digamma_kernel(const float* in, const float* scales, float floor, float* out, std::size_t size) {
  const Floats d;
  for (std::size_t i = 0; i < size; i += float_lanes) {
    hn::Store(hn::Max(hn::Set(d, floor), hn::Mul(exp_digamma(hn::Load(d, in + i)), hn::Load(d, scales + i))),
              d, out + i);
  }
}

void e_step_kernel(const EStep& document, const EStepRule& rule) {
  const Floats d;
  const std::size_t size = padded_topics(document.num_topics);
  for (std::size_t k = 0; k < size; ++k) document.gamma[k] = k < document.num_topics ? 1 : 0;
  auto sum = static_cast<float>(document.num_topics);
  for (int iteration = 0; iteration < rule.max_iterations; ++iteration) {
    const auto scale = hn::Div(hn::Set(d, 1), exp_digamma(hn::Set(d, sum)));
    for (std::size_t k = 0; k < size; k += float_lanes) {
      const auto gamma = hn::Load(d, document.gamma + k);
      const auto theta = hn::Max(hn::Set(d, rule.floor), hn::Mul(exp_digamma(gamma), scale));
      hn::Store(hn::IfThenElseZero(hn::Gt(gamma, hn::Zero(d)), theta), d, document.theta + k);
    }
    for (std::size_t w = 0; w < document.counts.size(); ++w) {
      document.ratios[w] = document.counts[w] / dot(document.theta, document.word_rows[w], size);
    }
    auto change = hn::Zero(d);
    auto total = hn::Zero(d);
    std::size_t k = 0;
    for (; k + vectors_at_once * float_lanes <= size; k += vectors_at_once * float_lanes)
      update_gamma<vectors_at_once>(document, k, change, total);
    for (; k < size; k += float_lanes) update_gamma<1>(document, k, change, total);
    sum = sum_of_lanes(d, total);
    if (sum_of_lanes(d, change) <= rule.tolerance * sum) return;
  }
}

void add_rounded_kernel(double factor, const float* theta, const float* row, double* sums, std::size_t size) {
  const hn::CappedTag<double, 8> d;
  const hn::Rebind<float, decltype(d)> df;
  for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
    const auto product = hn::PromoteTo(d, hn::Mul(hn::Load(df, theta + i), hn::Load(df, row + i)));
    hn::Store(hn::Add(hn::Load(d, sums + i), hn::Round(hn::Mul(product, hn::Set(d, factor)))), d, sums + i);
  }
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace adlda {

VariationalKernels vector_kernels(Simd simd) {
  return {ADLDA_KERNEL_FOR(simd, digamma_kernel), ADLDA_KERNEL_FOR(simd, exp_digamma_kernel),
          ADLDA_KERNEL_FOR(simd, e_step_kernel), ADLDA_KERNEL_FOR(simd, add_rounded_kernel)};
}

}  // namespace adlda
#endif
