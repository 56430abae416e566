// Highway compiles this once for each instruction set, so its guard toggles.
#if defined(ADLDA_WORD_ROW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ADLDA_WORD_ROW_INL_H
#undef ADLDA_WORD_ROW_INL_H
#else
#define ADLDA_WORD_ROW_INL_H
#endif

#include "gibbs/tuned_sampler.h"
#include "gibbs/weight_tree-inl.h"

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

/// The word that is being sampled, as a dense row: q_k = (n_wk + beta) / (n_k + V beta), and a tree of
/// alpha_k q_k. Between words it is that of a word with no tokens, so opening and closing one cost only as
/// much as the topics that it has. q_K is 0, for padding and for tokens that have no topic yet.
template <std::size_t levels>
class WordRow {
 public:
  using Topic = SamplerScratch::Topic;

  HWY_INLINE WordRow(const SweepInput& input, SamplerScratch& scratch)
      : num_topics_(input.priors.num_topics()),
        beta_(kernel_prior(input.priors.beta)),
        topics_(scratch.topics.data()),
        alpha_(scratch.alpha.data()),
        q_(scratch.q.data()),
        touched_(scratch.touched.data()),
        tree_(scratch.tree, num_topics_) {
    const double beta_sum = double{beta_} * static_cast<double>(input.counts.tiling.num_words);
    for (std::size_t k = 0; k < num_topics_; ++k) {
      alpha_[k] = kernel_prior(input.priors.alpha[k]);
      topics_[k] = {input.counts.topic_totals[k],
                    0,
                    0,
                    alpha_[k],
                    beta_,
                    static_cast<float>(beta_sum + input.word_prior.total(k)),
                    false};
      q_[k] = q_with(k, 0);
    }
    topics_[num_topics_] = {1, 1, 0, 0, 0, 1, false};  // Its q without the token is 0 too.
    tree_.assign_products(alpha_, q_);
  }

  HWY_INLINE float* q() const { return q_; }
  HWY_INLINE float alpha(std::size_t k) const { return topics_[k].alpha; }
  HWY_INLINE std::int64_t total(std::size_t k) const { return topics_[k].total; }
  /// The sum of alpha_k q_k.
  HWY_INLINE float prior_mass() const { return tree_.total(); }

  /// What q_k would be with `change` more tokens of this word.
  HWY_INLINE float q_with(std::size_t k, int change) const {
    const Topic& topic = topics_[k];
    return (static_cast<float>(topic.count + change) + topic.count_prior) /
           (static_cast<float>(topic.total + change) + topic.total_prior);
  }

  /// Takes the word's counts from the front of `cells`, where its topic k has the key `first_key` + k.
  HWY_INLINE void open(std::span<const Cell>& cells, std::size_t first_key, std::span<const TopicCount> prior,
                       double prior_weight) {
    closed_mass_ = tree_.total();
    std::size_t next = 0;
    while (next < cells.size() && cells[next].key < first_key) ++next;
    for (; next < cells.size() && cells[next].key < first_key + num_topics_; ++next) {
      const std::size_t k = cells[next].key - first_key;
      topics_[k].first_count = topics_[k].count += cells[next].count;
      touch(k);
    }
    cells = cells.subspan(next);
    for (const TopicCount cell : prior) {
      topics_[to_index(cell.topic)].count_prior += static_cast<float>(prior_weight * cell.count);
      touch(to_index(cell.topic));
    }
    refresh_touched(false);
  }

  HWY_INLINE void remove_token(std::size_t k, float q_after) {
    --topics_[k].count;
    --topics_[k].total;
    set_q(k, q_after);
  }

  HWY_INLINE void add_token(std::size_t k) {
    set_q(k, q_with(k, 1));
    ++topics_[k].count;
    ++topics_[k].total;
    touch(k);
  }

  /// Searches the alpha_k q_k of all topics but `skipped`.
  HWY_INLINE std::size_t find(float target, std::size_t skipped) const {
    if (skipped == num_topics_) return tree_.find(target);
    return tree_.find(target + (target >= tree_.sum_before(skipped) ? alpha(skipped) * q_[skipped] : 0));
  }

  /// Writes the word's changes at `out`, and returns their end.
  HWY_INLINE Cell* close(Cell* out, std::size_t first_key, std::size_t num_tokens) {
    for (std::size_t i = 0; i < num_touched_; ++i) {
      Topic& topic = topics_[touched_[i]];
      out = put_cells(out, first_key + touched_[i], topic.count - topic.first_count);
      topic.count = topic.first_count = 0;
      topic.count_prior = beta_;
      topic.listed = false;
    }
    // Each change leaves a rounding error in proportion to the word's mass, which can dwarf what remains once
    // it is closed. Summing afresh at this bound keeps the worst case near 10^-4 of the remainder.
    rounding_error_bound_ += tree_.total() * static_cast<float>(static_cast<int>(std::min<std::size_t>(
                                                 num_tokens + num_touched_, max_changes_counted)));
    refresh_touched(rounding_error_bound_ > max_rounding_error * closed_mass_);
    num_touched_ = 0;
    return out;
  }

 private:
  /// In units of a float's precision; see `close`.
  static constexpr float max_rounding_error = 4000;
  static constexpr std::size_t max_changes_counted =
      1 << 20;  // Far past `max_rounding_error`, and within an int.
  /// Summing the tree afresh costs as much as this many changes, and one more for every so many topics.
  static constexpr std::size_t rebuild_base_cost = 4;
  static constexpr std::size_t topics_per_change = 16;

  HWY_INLINE void touch(std::size_t k) {
    touched_[num_touched_] = static_cast<std::uint32_t>(k);
    num_touched_ += std::exchange(topics_[k].listed, true) ? 0 : 1;
  }

  HWY_INLINE void set_q(std::size_t k, float value) {
    tree_.add(k, topics_[k].alpha * (value - q_[k]));
    q_[k] = value;
  }

  HWY_INLINE void refresh_touched(bool afresh) {
    if (afresh || num_touched_ > rebuild_base_cost + num_topics_ / topics_per_change) {
      for (std::size_t i = 0; i < num_touched_; ++i) q_[touched_[i]] = q_with(touched_[i], 0);
      tree_.assign_products(alpha_, q_);
      rounding_error_bound_ = 0;
    } else {
      for (std::size_t i = 0; i < num_touched_; ++i) set_q(touched_[i], q_with(touched_[i], 0));
    }
  }

  std::size_t num_topics_;
  float beta_;
  Topic* topics_;
  float* alpha_;
  float* q_;
  std::uint32_t* touched_;
  std::size_t num_touched_ = 0;
  WeightTree<levels> tree_;
  float closed_mass_ = 0;
  float rounding_error_bound_ = 0;
};

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
