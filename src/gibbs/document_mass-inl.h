// Highway compiles this once for each instruction set, so its guard toggles.
#if defined(ADLDA_DOCUMENT_MASS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ADLDA_DOCUMENT_MASS_INL_H
#undef ADLDA_DOCUMENT_MASS_INL_H
#else
#define ADLDA_DOCUMENT_MASS_INL_H
#endif

#include <utility>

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
  HWY_INLINE ShortDocument(const TopicId* topics, std::size_t num_slots, float* q, std::size_t own_topic,
                           float* running_sums)
      : topics_(reinterpret_cast<const std::uint16_t*>(topics)),
        num_slots_(num_slots),
        running_sums_(running_sums) {
    const D d;
    const hn::Rebind<std::uint16_t, D> ids;
    const auto own = hn::Set(ids, static_cast<std::uint16_t>(own_topic));
    const float own_q = std::exchange(q[own_topic], 0.0F);
    auto sums = hn::Zero(d);
    std::size_t slot = 0;
    do {
      own_count_ += hn::CountTrue(ids, hn::Eq(hn::Load(ids, topics_ + slot), own));
      // Scalar loads are quicker than a gather instruction.
      HWY_ALIGN std::array<float, lanes> loaded;
      for (std::size_t lane = 0; lane < lanes; ++lane) loaded[lane] = q[topics_[slot + lane]];
      sums = hn::Add(sums, hn::Load(d, loaded.data()));
      hn::Store(sums, d, running_sums + slot);
    } while ((slot += lanes) < num_slots);
    q[own_topic] = own_q;
    others_ = sum_of_lanes(d, sums);
  }

  /// n_dk for the token's own topic, the token included.
  HWY_INLINE float own_count() const { return static_cast<float>(static_cast<int>(own_count_)); }
  /// The sum over all other topics.
  HWY_INLINE float others() const { return others_; }
  /// How much was subtracted to get `others`, which tells how much precision was lost.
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
  HWY_INLINE LongDocument(Count* counts, std::size_t stride, float* q, std::size_t first_topic,
                          float* running_sums)
      : counts_(counts), stride_(stride), q_(q), running_sums_(running_sums) {
    add_up_without(first_topic);
    sum_ = others_ + static_cast<float>(counts_[std::min(first_topic, stride - 1)]) * q_[first_topic];
  }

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
    if (left_out_ != own_topic_) add_up_without(own_topic_);
    const std::size_t lane = pick_lane(Floats(), lane_sums_, target);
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
      target -= at == own_topic_ ? 0 : static_cast<float>(counts_[at]) * q_[at];
      topic += target >= 0 ? float_lanes : 0;
    }
    return topic;
  }

  /// Moves the token to `topic`, whose q was `q_before`. q must already be up to date.
  HWY_INLINE void move_to(std::size_t topic, float q_before, bool was_placed) {
    const auto count = static_cast<float>(counts_[topic]++);
    if (was_placed) --counts_[own_topic_];
    left_out_ = stale;
    sum_ = others_ + (own_count_ - 1) * q_[own_topic_] + (count + 1) * q_[topic] - count * q_before;
  }

  HWY_INLINE void add_counts_to(float* counts) {
    left_out_ = stale;  // `counts` may be the running sums' memory.
    for (std::size_t topic = 0; topic < stride_; ++topic) counts[topic] += static_cast<float>(counts_[topic]);
  }

 private:
  static constexpr std::size_t unroll = 4;
  static constexpr std::size_t step = unroll * float_lanes;
  static constexpr std::size_t stale = SIZE_MAX;

  HWY_INLINE hn::Vec<Floats> counts_at(std::size_t topic) const {
    const auto stored = hn::Load(hn::Rebind<Count, Floats>(), counts_ + topic);
    if constexpr (sizeof(Count) == sizeof(float)) {
      return hn::ConvertTo(Floats(), stored);
    } else {
      return hn::ConvertTo(Floats(), hn::PromoteTo(hn::RebindToSigned<Floats>(), stored));
    }
  }

  /// Leaves the sums as `find` needs them for a token of `own_topic`, until one moves.
  HWY_INLINE void add_up_without(std::size_t own_topic) {
    const Floats d;
    const float own_q = std::exchange(q_[own_topic], 0.0F);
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
    q_[own_topic] = own_q;
    lane_sums_ = sums;
    others_ = sum_of_lanes(d, sums);
    left_out_ = own_topic;
  }

  hn::Vec<Floats> lane_sums_;
  std::size_t left_out_ = stale;
  Count* counts_;
  std::size_t stride_;
  float* q_;
  float* running_sums_;
  float sum_ = 0;
  std::size_t own_topic_ = 0;
  float own_count_ = 0;
  float cancelled_ = 0;
  float others_ = 0;
};

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
