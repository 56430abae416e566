// Highway compiles this once for each instruction set, so its guard toggles.
#if defined(ADLDA_DOCUMENT_MASS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ADLDA_DOCUMENT_MASS_INL_H
#undef ADLDA_DOCUMENT_MASS_INL_H
#else
#define ADLDA_DOCUMENT_MASS_INL_H
#endif

#include "base/ids.h"
#include "base/vector_ops-inl.h"

// The document's part of a draw, the sum of n_dk q_k, for the two ways in which documents are stored. Both
// add the terms up lane by lane and keep the running sums; a search picks a lane, then goes down that lane.
HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

/// The lane whose sum `target` falls in. Takes the lanes before it off `target`.
template <class D>
HWY_INLINE std::size_t pick_lane(D d, hn::Vec<D> lane_sums, float& target) {
  const auto before = shift_up<1>(d, prefix_sums(d, lane_sums));
  const std::size_t lane = hn::CountTrue(d, hn::Le(before, hn::Set(d, target))) - 1;
  HWY_ALIGN std::array<float, hn::MaxLanes(D())> stored;
  hn::Store(before, d, stored.data());
  target -= stored[lane];
  return lane;
}

/// A short document keeps no counts: the sum is that of q over its tokens' topics.
class ShortDocument {
 public:
  HWY_INLINE ShortDocument(const TopicId* topics, std::size_t num_slots, const float* q,
                           std::size_t own_topic, float* running_sums)
      : topics_(reinterpret_cast<const std::uint16_t*>(topics)),
        num_slots_(num_slots),
        running_sums_(running_sums) {
    const D d;
    const hn::RebindToSigned<D> di;
    const auto own = hn::Set(di, static_cast<std::int32_t>(own_topic));
    auto sums = hn::Zero(d);
    std::size_t slot = 0;
    do {
      const auto indices = hn::PromoteTo(di, hn::Load(hn::Rebind<std::uint16_t, D>(), topics_ + slot));
      const auto is_own = hn::Eq(indices, own);
      own_count_ += hn::CountTrue(di, is_own);

      // Scalar loads are quicker than a gather instruction.
      HWY_ALIGN std::array<float, lanes> loaded;
      for (std::size_t lane = 0; lane < lanes; ++lane) loaded[lane] = q[topics_[slot + lane]];
      const auto found = hn::Load(d, loaded.data());
      sums = hn::Add(sums, hn::IfThenZeroElse(hn::RebindMask(d, is_own), found));
      hn::Store(sums, d, running_sums + slot);
    } while ((slot += lanes) < num_slots);
    others_ = sum_of_lanes(d, sums);
  }

  /// n_dk for the token's own topic, the token included.
  HWY_INLINE float own_count() const { return static_cast<float>(static_cast<int>(own_count_)); }
  /// The sum over all other topics.
  HWY_INLINE float others() const { return others_; }
  /// How much was subtracted to get `others`.
  static HWY_INLINE float cancelled() { return 0; }

  HWY_INLINE std::size_t find(float target) const {
    const std::size_t lane = pick_lane(D(), hn::Load(D(), running_sums_ + num_slots_ - lanes), target);
    std::size_t slot = lane;
    for (std::size_t at = lane; at + lanes < num_slots_; at += lanes)
      slot += running_sums_[at] <= target ? lanes : 0;
    return topics_[slot];
  }

  HWY_INLINE void add_counts_to(float* counts) const {
    for (std::size_t slot = 0; slot < num_slots_; ++slot) ++counts[topics_[slot]];
  }

 private:
  using D = hn::CappedTag<float, 8>;
  static constexpr std::size_t lanes = hn::MaxLanes(D());

  const std::uint16_t* topics_;
  std::size_t num_slots_;
  float* running_sums_;
  std::size_t own_count_ = 0;
  float others_ = 0;
};

/// A long document has a dense row of counts. One sum serves all repeats of a word in it.
template <class Count>
class LongDocument {
 public:
  HWY_INLINE LongDocument(Count* counts, std::size_t stride, float* q, float* running_sums)
      : counts_(counts),
        stride_(stride),
        q_(q),
        running_sums_(running_sums),
        sum_(sum_of_lanes(Floats(), add_up())) {}

  HWY_INLINE void focus_on(std::size_t own_topic, bool is_placed) {
    own_topic_ = own_topic;
    own_count_ = is_placed ? static_cast<float>(counts_[own_topic]) : 0;
    cancelled_ = own_count_ * q_[own_topic];
    others_ = std::max(sum_ - cancelled_, 0.0F);
  }

  HWY_INLINE float own_count() const { return own_count_; }
  HWY_INLINE float others() const { return others_; }
  HWY_INLINE float cancelled() const { return cancelled_; }

  HWY_INLINE std::size_t find(float target) {
    const float own_q = std::exchange(q_[own_topic_], 0.0F);
    const auto sums = add_up();
    others_ = sum_of_lanes(Floats(), sums);  // Afresh, so that rounding does not build up over the repeats.
    const std::size_t lane = pick_lane(Floats(), sums, target);
    // running_sums_[step / unroll + lane] is this lane's sum before that step.
    std::size_t first = 0;
    for (std::size_t left = divide_up(stride_, step); left > 1; left -= left / 2) {
      first += running_sums_[(first + left / 2) * float_lanes + lane] <= target ? left / 2 : 0;
    }
    target -= running_sums_[first * float_lanes + lane];
    const std::size_t start = first * step + lane;
    std::size_t topic = start;
    for (std::size_t i = 0; i + 1 < unroll; ++i) {
      const std::size_t at = std::min(start + i * float_lanes, stride_ - 1);
      target -= static_cast<float>(counts_[at]) * q_[at];
      topic += target >= 0 ? float_lanes : 0;
    }
    q_[own_topic_] = own_q;
    return topic;
  }

  /// Moves the token to `topic`, whose q was `q_before`. q must already be up to date.
  HWY_INLINE void move_to(std::size_t topic, float q_before, bool was_placed) {
    const auto count = static_cast<float>(counts_[topic]++);
    if (was_placed) --counts_[own_topic_];
    sum_ = others_ + (own_count_ - 1) * q_[own_topic_] + (count + 1) * q_[topic] - count * q_before;
  }

  HWY_INLINE void add_counts_to(float* counts) const {
    for (std::size_t topic = 0; topic < stride_; ++topic) counts[topic] += static_cast<float>(counts_[topic]);
  }

 private:
  static constexpr std::size_t unroll = 4;
  static constexpr std::size_t step = unroll * float_lanes;

  HWY_INLINE hn::Vec<Floats> counts_at(std::size_t topic) const {
    const auto stored = hn::Load(hn::Rebind<Count, Floats>(), counts_ + topic);
    if constexpr (sizeof(Count) == sizeof(float)) {
      return hn::ConvertTo(Floats(), stored);
    } else {
      return hn::ConvertTo(Floats(), hn::PromoteTo(hn::RebindToSigned<Floats>(), stored));
    }
  }

  HWY_INLINE hn::Vec<Floats> add_up() const {
    const Floats d;
    auto sums = hn::Zero(d);
    std::size_t topic = 0;
    for (; topic + step <= stride_; topic += step) {
      hn::Store(sums, d, running_sums_ + topic / unroll);
      auto part = hn::Mul(counts_at(topic), hn::Load(d, q_ + topic));
      for (std::size_t at = float_lanes; at < step; at += float_lanes) {
        part = hn::MulAdd(counts_at(topic + at), hn::Load(d, q_ + topic + at), part);
      }
      sums = hn::Add(sums, part);
    }
    hn::Store(sums, d, running_sums_ + topic / unroll);
    for (; topic < stride_; topic += float_lanes)
      sums = hn::MulAdd(counts_at(topic), hn::Load(d, q_ + topic), sums);
    return sums;
  }

  Count* counts_;
  std::size_t stride_;
  float* q_;
  float* running_sums_;
  float sum_;
  std::size_t own_topic_ = 0;
  float own_count_ = 0;
  float cancelled_ = 0;
  float others_ = 0;
};

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
