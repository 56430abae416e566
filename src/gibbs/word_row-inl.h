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

/// The word that is being sampled, as a dense row of q_k = (n_wk + beta) / (n_k + V beta). Between words it
/// is that of a word with no tokens, so opening and closing one cost only as much as the topics that it has.
/// q_K is 0, for padding and for tokens that have no topic yet.
///
/// The prior's part of a draw, alpha_k q_k, has two terms. That of beta is in a tree. That of n_wk is only
/// summed, and a draw that falls in it walks the word's topics, as in SparseLDA. A small shard has few tokens
/// of most words, and that is all they need. A word with many tokens, or that is walked often, moves its term
/// into the tree too.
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
        tree_(scratch.tree, num_topics_),
        touched_(scratch.touched.data()) {
    const double beta_sum = double{beta_} * static_cast<double>(input.counts.tiling.num_words);
    for (std::size_t k = 0; k < num_topics_; ++k) {
      alpha_[k] = kernel_prior(input.priors.alpha[k]);
      topics_[k] = {input.counts.topic_totals[k],
                    0,
                    untouched,
                    alpha_[k],
                    0,
                    static_cast<float>(beta_sum + input.word_prior.total(k)),
                    0};
      refresh(k);
    }
    topics_[num_topics_] = {1, 1, untouched, 0, -beta_, 1, 0};  // Its q without the token is 0 too.
    rebuild_tree();
  }

  HWY_INLINE float* q() const { return q_; }
  HWY_INLINE float alpha(std::size_t k) const { return topics_[k].alpha; }
  HWY_INLINE std::int64_t total(std::size_t k) const { return topics_[k].total; }
  /// The sum of alpha_k q_k.
  HWY_INLINE float prior_mass() const { return tree_.total() + static_cast<float>(word_mass_); }

  /// What q_k would be with one token fewer.
  HWY_INLINE float q_without_token(std::size_t k) const {
    const Topic& topic = topics_[k];
    return (static_cast<float>(topic.count - 1) + topic.word_prior + beta_) /
           (static_cast<float>(topic.total - 1) + topic.total_prior);
  }

  /// Takes the word's counts from the front of `cells`, where its topic k has the key `first_key` + k.
  HWY_INLINE void open(std::span<const Cell>& cells, std::size_t first_key, std::span<const TopicCount> prior,
                       double prior_weight, std::size_t num_tokens) {
    const Cell* const end = cells.data() + cells.size();
    const Cell* const first = skip_to(first_key, cells.data(), end);
    // The compiler cannot tell that the stores leave the members alone, so it is given copies.
    Topic* const topics = topics_;
    float* const q = q_;
    const float beta = beta_;
    const std::size_t end_key = first_key + num_topics_;
    double mass = 0;
    const Cell* cell = first;
    for (; cell != end && cell->key < end_key; ++cell) {
      const std::size_t k = cell->key - first_key;
      Topic& topic = topics[k];
      const float inverse = topic.inverse;
      mass += topic.alpha * (static_cast<float>(cell->count) * inverse);
      q[k] = (static_cast<float>(topic.count += cell->count) + beta) * inverse;
    }
    cells_ = {first, cell};
    cells = {cell, end};
    first_key_ = first_key;
    word_mass_ = mass;
    walks_left_ = max_walks;
    for (const TopicCount added : prior) {
      const std::size_t k = to_index(added.topic);
      touch(k);
      word_mass_ -= word_weight(k);
      topics_[k].word_prior = static_cast<float>(prior_weight * added.count);
      refresh(k);
      word_mass_ += word_weight(k);
    }
    if (num_tokens > 2 * num_word_topics() + 4) move_into_tree();  // It would soon be walked often.
  }

  HWY_INLINE void add_tokens(std::size_t k, int change) {
    Topic& topic = topics_[k];
    touch(k);
    const float q_before = q_[k];
    if (is_in_tree()) {
      topic.count += change;
      topic.total += change;
      refresh(k);
      return tree_.add(k, topic.alpha * (q_[k] - q_before));
    }
    const float inverse_before = topic.inverse;
    word_mass_ -= word_weight(k);
    topic.count += change;
    topic.total += change;
    refresh(k);
    word_mass_ += word_weight(k);
    tree_.add(k, topic.alpha * beta_ * (topic.inverse - inverse_before));
  }

  /// Searches the alpha_k q_k of all topics but `skipped`.
  HWY_INLINE std::size_t find(float target, std::size_t skipped) {
    if (!is_in_tree()) {
      const auto others = static_cast<float>(word_mass_ - word_weight(skipped));
      if (target >= others) {
        target -= others;
      } else if (const std::size_t found = walk(target, skipped); found != num_topics_) {
        if (--walks_left_ == 0) move_into_tree();
        return found;
      }
    }
    if (skipped == num_topics_) return tree_.find(target);
    return tree_.find(target +
                      (target >= tree_.sum_before(skipped) ? alpha(skipped) * tree_factor(skipped) : 0));
  }

  /// Writes the word's changes at `out`, and returns their end.
  HWY_INLINE Cell* close(Cell* out, std::size_t num_tokens) {
    // Each change leaves a rounding error in proportion to the tree's mass, which can dwarf what remains once
    // the word is closed. Summing afresh at this bound keeps the worst case near 10^-4 of the remainder.
    const std::size_t num_changes = num_tokens + (is_in_tree() ? num_word_topics() : 0);
    rounding_error_bound_ +=
        tree_.total() * static_cast<float>(static_cast<int>(std::min(num_changes, max_changes_counted)));
    const bool rebuilds = rounding_error_bound_ > max_rounding_error * closed_mass_ ||
                          (is_in_tree() && is_quicker_to_rebuild());
    if (is_in_tree() && !rebuilds) add_word_to_tree(-1);

    Topic* const topics = topics_;
    float* const q = q_;
    const float beta = beta_;
    const auto clear = [&](std::size_t k) {
      topics[k].count = 0;
      q[k] = beta * topics[k].inverse;
    };
    const std::size_t first_key = first_key_;
    for (const std::size_t k : std::span(touched_, std::exchange(num_touched_, 0))) {
      out = put_cells(out, first_key + k, topics[k].count - std::exchange(topics[k].first_count, untouched));
      topics[k].word_prior = 0;
      clear(k);
    }
    for (const Cell cell : cells_) clear(cell.key - first_key);
    if (rebuilds) {
      rebuild_tree();
      rounding_error_bound_ = 0;
    }
    return out;
  }

 private:
  static constexpr std::int32_t untouched = -1;
  /// Moving a word into the tree and out again costs about as much as this many walks.
  static constexpr int max_walks = 12;
  /// In units of a float's precision; see `close`.
  static constexpr float max_rounding_error = 4000;
  /// Far past `max_rounding_error`, and within an int.
  static constexpr std::size_t max_changes_counted = 1 << 20;
  /// Summing the tree afresh costs as much as this many changes, and one more for every so many topics.
  static constexpr std::size_t rebuild_base_cost = 4;
  static constexpr std::size_t topics_per_change = 16;

  HWY_INLINE bool is_in_tree() const { return walks_left_ == 0; }
  /// What the tree has for topic k, over alpha_k.
  HWY_INLINE float tree_factor(std::size_t k) const {
    return is_in_tree() ? q_[k] : beta_ * topics_[k].inverse;
  }
  /// The word's own term of alpha_k q_k.
  HWY_INLINE float word_weight(std::size_t k) const {
    const Topic& topic = topics_[k];
    return topic.alpha * ((static_cast<float>(topic.count) + topic.word_prior) * topic.inverse);
  }
  /// At least as many as the word has.
  HWY_INLINE std::size_t num_word_topics() const { return cells_.size() + num_touched_; }
  HWY_INLINE bool is_quicker_to_rebuild() const {
    return num_word_topics() > rebuild_base_cost + num_topics_ / topics_per_change;
  }

  HWY_INLINE void refresh(std::size_t k) {
    Topic& topic = topics_[k];
    topic.inverse = 1 / (static_cast<float>(topic.total) + topic.total_prior);
    q_[k] = (static_cast<float>(topic.count) + topic.word_prior + beta_) * topic.inverse;
  }

  HWY_INLINE void touch(std::size_t k) {
    Topic& topic = topics_[k];
    const bool is_new = topic.first_count == untouched;
    touched_[num_touched_] = static_cast<std::uint32_t>(k);
    num_touched_ += is_new ? 1 : 0;
    topic.first_count += is_new ? topic.count - untouched : 0;
  }

  /// Calls `visit(k)` once for each topic that the word has or had, until it returns true.
  template <class Visit>
  HWY_INLINE void visit_topics(Visit visit) const {
    std::size_t last_key = SIZE_MAX;  // A large count takes several cells.
    for (const Cell cell : cells_) {
      if (std::exchange(last_key, cell.key) != cell.key && visit(cell.key - first_key_)) return;
    }
    for (const std::size_t k : std::span(touched_, num_touched_)) {
      if (topics_[k].first_count == 0 && visit(k)) return;
    }
  }

  /// K if the word has no topic but `skipped`. Rounding can bring that about.
  HWY_INLINE std::size_t walk(float target, std::size_t skipped) const {
    std::size_t found = num_topics_;
    visit_topics([&](std::size_t k) {
      const float weight = k == skipped ? 0 : word_weight(k);
      found = weight > 0 ? k : found;
      return (target -= weight) < 0;
    });
    return found;
  }

  HWY_INLINE void add_word_to_tree(float sign) {
    visit_topics([&](std::size_t k) {
      tree_.add(k, sign * word_weight(k));
      return false;
    });
  }

  HWY_INLINE void move_into_tree() {
    is_quicker_to_rebuild() ? tree_.assign_products(alpha_, q_) : add_word_to_tree(1);
    word_mass_ = 0;
    walks_left_ = 0;
  }

  /// Between words.
  HWY_INLINE void rebuild_tree() {
    tree_.assign_products(alpha_, q_);
    closed_mass_ = tree_.total();
  }

  std::size_t num_topics_;
  float beta_;
  Topic* topics_;
  float* alpha_;
  float* q_;
  WeightTree<levels> tree_;
  float closed_mass_ = 0;
  float rounding_error_bound_ = 0;

  // Of the open word.
  std::span<const Cell> cells_;
  std::size_t first_key_ = 0;
  std::uint32_t* touched_;  // The topics that its tokens have entered or left, or that have a prior for it.
  std::size_t num_touched_ = 0;
  double word_mass_ = 0;  // A double, so that taking a weight out again leaves no trace of it.
  int walks_left_ = 0;
};

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
