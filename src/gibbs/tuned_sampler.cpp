// Collapsed Gibbs sampling word by word. With q_k = (n_wk + beta) / (n_k + V beta), a token's conditional
// (n_dk + alpha_k) q_k is split in three, tried in this order:
//   stay      its own topic, which is the commonest outcome and writes nothing;
//   document  n_dk q_k for the other topics (document_mass-inl.h);
//   prior     alpha_k q_k for the other topics (word_row-inl.h).
// Splitting the sum is SparseLDA's idea (Yao, Mimno and McCallum, 2009). Going word by word, with a tree for
// the prior's part, is that of F+LDA (Yu, Hsieh, Yun, Vishwanathan and Dhillon, 2015).
#include "gibbs/tuned_sampler.h"

#include <utility>

#include "base/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gibbs/tuned_sampler.cpp"
#include <hwy/foreach_target.h>

#include "gibbs/document_mass-inl.h"
#include "gibbs/word_row-inl.h"

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {
namespace {

/// A float has seven digits. Once the subtracted mass is this many times what remains, only four are left,
/// and the draw is made without subtractions.
constexpr float max_cancellation = 1000;
/// How many tokens ahead a document is fetched: far enough that the draws between cover a miss of the cache.
constexpr std::size_t short_prefetch_distance = 12;
constexpr std::size_t long_prefetch_distance = 8;
static_assert(std::max(short_prefetch_distance, long_prefetch_distance) <= Shard::lookahead);
/// The part of a long document's row that is fetched. The processor's own prefetcher follows on from there.
constexpr std::size_t max_prefetched_bytes = 256;
constexpr std::size_t topic_id_bits = 8 * sizeof(TopicId);

/// The draw without subtractions. `counts` are the document's, and include the token.
HWY_NOINLINE std::size_t draw_plainly(const float* counts, const float* alpha, const float* q,
                                      std::size_t num_topics, std::size_t own, float stay, float uniform) {
  double total = stay;
  for (std::size_t k = 0; k < num_topics; ++k) total += k == own ? 0 : (counts[k] + alpha[k]) * q[k];
  double rest = uniform * total;
  for (std::size_t k = 0; k + 1 < num_topics; ++k) {
    rest -= k == own ? stay : (counts[k] + alpha[k]) * q[k];
    if (rest < 0) return k;
  }
  return num_topics - 1;
}

template <std::size_t levels>
class Sweep {
 public:
  HWY_INLINE Sweep(const SweepInput& input, std::uint64_t seed, Shard& shard, SamplerScratch& scratch)
      : input_(input),
        shard_(shard),
        scratch_(scratch),
        num_topics_(input.priors.num_topics()),
        running_sums_(scratch.running_sums.data()),
        row_(input, scratch),
        random_(seed) {}

  HWY_INLINE void run(CountChanges& changes) {
    const std::size_t words_per_tile = shard_.tiling.words_per_tile();
    const Shard::Word* word = shard_.words.data();
    const Shard::Word* const end = word + shard_.words.size();
    const ShortToken* short_tokens = shard_.short_tokens.data();
    std::size_t long_token = 0;
    Cell* out = changes.cells.get();
    for (std::size_t tile = 0; tile < input_.counts.tiles.size(); ++tile) {
      std::span<const Cell> cells = input_.counts.tiles[tile];
      for (; word != end && to_index(word->id) < (tile + 1) * words_per_tile; ++word) {
        const std::size_t first_key = (to_index(word->id) - tile * words_per_tile) * num_topics_;
        row_.open(cells, first_key, input_.word_prior.unweighted_row(word->id), input_.word_prior.weight,
                  std::size_t{word->num_short} + word->num_long);
        sample_short(short_tokens, short_tokens + word->num_short);
        sample_long(long_token, long_token + word->num_long);
        short_tokens += word->num_short;
        long_token += word->num_long;
        out = row_.close(out, std::size_t{word->num_short} + word->num_long);
      }
      changes.tile_starts[tile + 1] = static_cast<std::size_t>(out - changes.cells.get());
    }
    for (std::size_t k = 0; k < num_topics_; ++k)
      changes.topic_totals[k] = row_.total(k) - input_.counts.topic_totals[k];
  }

 private:
  /// The token's next topic. `q_without` is q for its own topic with the token taken out.
  template <class Document>
  HWY_INLINE std::size_t draw(Document& document, std::size_t own, float q_without) {
    const float own_prior = row_.alpha(own) * row_.q()[own];
    const float stay = (document.own_count() - 1 + row_.alpha(own)) * q_without;
    const float before_prior = stay + document.others();
    const float total = before_prior + (row_.prior_mass() - own_prior);
    const float uniform = random_.uniform_float();
    // Under a tiny beta, a word's only token outweighs all else, and taking it out leaves only rounding
    // errors.
    if (HWY_UNLIKELY(max_cancellation * total <= own_prior + document.cancelled())) {
      std::fill_n(running_sums_, num_topics_ + DenseRows::row_multiple, 0.0F);
      document.add_counts_to(running_sums_);
      return draw_plainly(running_sums_, scratch_.alpha.data(), row_.q(), num_topics_, own, stay, uniform);
    }
    const float target = uniform * total;
    if (target < stay) return own;
    if (target >= before_prior) return row_.find(target - before_prior, own);
    const std::size_t topic = document.find(target - stay);
    return HWY_LIKELY(topic < num_topics_) ? topic
                                           : own % num_topics_;  // Rounding can carry it into the padding.
  }

  HWY_INLINE void move(std::size_t from, std::size_t to) {
    if (from != num_topics_) row_.add_tokens(from, -1);
    row_.add_tokens(to, 1);
  }

  HWY_INLINE void sample_short(const ShortToken* token, const ShortToken* end) {
    TopicId* const slots = shard_.slots.data();
    for (; token != end; ++token) {
      const ShortToken coming = token[short_prefetch_distance];
      __builtin_prefetch(slots + coming.first_slot());
      __builtin_prefetch(slots + coming.first_slot() + coming.num_slots() / 2);
      __builtin_prefetch(slots + coming.first_slot() + coming.num_slots() - 1);

      TopicId* const topics = slots + token->first_slot();
      const std::size_t own = to_index(topics[token->position()]);
      const float q_without = row_.q_without_token(own);
      ShortDocument document(topics, token->num_slots(), row_.q(), own, running_sums_);
      const std::size_t topic = draw(document, own, q_without);
      if (topic == own) continue;
      topics[token->position()] = topic_at(topic);
      move(own, topic);
    }
  }

  HWY_INLINE void sample_long(std::size_t token, std::size_t end) {
    DenseRows& rows = shard_.rows;
    while (token != end) {
      const std::size_t row = shard_.long_rows[token];
      if (row < rows.first_medium) {
        token = sample_repeats(&rows.narrow[row * rows.stride], token, end);
      } else if (row < rows.first_wide) {
        token = sample_repeats(&rows.medium[(row - rows.first_medium) * rows.stride], token, end);
      } else {
        token = sample_repeats(&rows.wide[(row - rows.first_wide) * rows.stride], token, end);
      }
    }
  }

  HWY_INLINE void prefetch_row(std::size_t row) const {
    const DenseRows& rows = shard_.rows;
    if (row >= rows.first_wide) return;
    const bool narrow = row < rows.first_medium;
    const std::size_t bytes = narrow ? rows.stride : 2 * rows.stride;
    const char* const start =
        narrow ? reinterpret_cast<const char*>(rows.narrow.data()) + row * bytes
               : reinterpret_cast<const char*>(rows.medium.data()) + (row - rows.first_medium) * bytes;
    for (std::size_t at = 0; at < std::min<std::size_t>(bytes, max_prefetched_bytes); at += cache_line)
      __builtin_prefetch(start + at);
    __builtin_prefetch(start + bytes - 1);
  }

  /// Samples the word's tokens in one long document, and returns the index after them.
  template <class Count>
  HWY_INLINE std::size_t sample_repeats(Count* counts, std::size_t token, std::size_t end) {
    const std::uint32_t* const rows = shard_.long_rows.data();
    TopicId* const topics = shard_.long_topics.data();
    LongDocument<Count> document(counts, shard_.rows.stride, row_.q(), to_index(topics[token]),
                                 running_sums_);
    do {
      prefetch_row(rows[token + long_prefetch_distance]);
      const std::size_t own = to_index(topics[token]);
      const float q_without = row_.q_without_token(own);
      document.focus_on(own, own != num_topics_);
      const std::size_t topic = draw(document, own, q_without);
      if (topic == own) continue;
      const float q_before = row_.q()[topic];
      topics[token] = topic_at(topic);
      move(own, topic);
      document.move_to(topic, q_before, own != num_topics_);
    } while (++token != end && rows[token] == rows[token - 1]);
    return token;
  }

  const SweepInput& input_;
  Shard& shard_;
  SamplerScratch& scratch_;
  std::size_t num_topics_;
  float* running_sums_;
  WordRow<levels> row_;
  RandomStream random_;
};

template <std::size_t levels = 2>
HWY_NOINLINE void run_sweep(const SweepInput& input, std::uint64_t seed, Shard& shard,
                            SamplerScratch& scratch, CountChanges& changes) {
  if constexpr (levels * fanout_bits < topic_id_bits) {
    if (input.priors.num_topics() > std::size_t{1} << (levels * fanout_bits)) {
      return run_sweep<levels + 1>(input, seed, shard, scratch, changes);
    }
  }
  Sweep<levels>(input, seed, shard, scratch).run(changes);
}

}  // namespace

void sweep_kernel(const SweepInput& input, std::uint64_t seed, Shard& shard, SamplerScratch& scratch,
                  CountChanges& changes) {
  run_sweep(input, seed, shard, scratch, changes);
}

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace adlda {

/// Room past the last topic, for whole vectors and for the part-filled nodes of each level of the tree.
constexpr std::size_t vector_slack = 64;
constexpr std::size_t tree_slack = 256;

SamplerScratch::SamplerScratch(std::size_t num_topics)
    : topics(num_topics + 1),
      alpha(num_topics + vector_slack),
      q(num_topics + vector_slack),
      tree(2 * num_topics + tree_slack),
      running_sums(std::max(num_topics + vector_slack, ShortToken::max_length)),
      touched(num_topics + 1) {}

void sample_shard(Simd simd, const SweepInput& input, std::uint64_t seed, Shard& shard,
                  SamplerScratch& scratch, CountChanges& changes) {
  ADLDA_KERNEL_FOR(simd, sweep_kernel)(input, seed, shard, scratch, changes);
}

}  // namespace adlda
#endif
