#include "gibbs/shard.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "options/table.h"

namespace adlda {
namespace {

static_assert(sizeof(ShortToken) == 6);

constexpr std::size_t groups_per_line = cache_line / (ShortToken::group_size * sizeof(TopicId));

constexpr std::size_t groups_for(std::size_t length) { return divide_up(length, ShortToken::group_size); }

/// Lays a shard out in steps, each of which needs those before it.
class ShardBuilder {
 public:
  ShardBuilder(const Documents& source, Shard& shard)
      : source_(source), shard_(shard), short_at_(shard.tiling.num_words), long_at_(shard.tiling.num_words) {}

  void build() {
    measure();
    list_words();
    place_short_documents();
    place_long_documents();
    index_tokens();
    order_by_length();
  }

 private:
  void measure() {
    shard_.documents.reserve(source_.size());
    source_.for_each([&](std::size_t, std::vector<Term>& terms) {
      shard_.was_rounded |= round_weights(terms);
      const double length = total_weight(terms);
      check_length(length);  // Rounding may have raised it.
      shard_.documents.push_back({0, static_cast<std::uint32_t>(length)});
      shard_.num_tokens += shard_.documents.back().length;
      auto& tokens = shard_.is_short(shard_.documents.back()) ? short_at_ : long_at_;
      for (const Term& term : terms) tokens[to_index(term.word)] += static_cast<std::size_t>(term.weight);
    });
  }

  void list_words() {
    std::size_t num_short = 0;
    std::size_t num_long = 0;
    for (std::size_t word = 0; word < shard_.tiling.num_words; ++word) {
      const std::size_t in_short = std::exchange(short_at_[word], num_short);
      const std::size_t in_long = std::exchange(long_at_[word], num_long);
      if (in_short + in_long == 0) continue;
      shard_.words.push_back(
          {word_at(word), static_cast<std::uint32_t>(in_short), static_cast<std::uint32_t>(in_long)});
      num_short += in_short;
      num_long += in_long;
    }
    shard_.short_tokens.resize(num_short + Shard::lookahead);
    shard_.long_rows.resize(num_long + Shard::lookahead);
    shard_.long_topics.assign(num_long, topic_at(shard_.tiling.num_topics));
  }

  /// Shortest first, the order in which a word's tokens will visit them.
  void place_short_documents() {
    std::vector<std::size_t> next(groups_for(shard_.longest_short) + 1);
    for (const Shard::Document& document : shard_.documents) {
      if (shard_.is_short(document)) ++next[groups_for(document.length)];
    }
    std::size_t end = 0;
    for (std::size_t groups = 1; groups < next.size(); ++groups) {
      const std::size_t count = std::exchange(next[groups], round_up(end, groups_per_line));
      end = next[groups] + count * groups;
    }
    const std::size_t num_slots = (end + 1) * ShortToken::group_size;
    if (end >= ShortToken::max_groups) {
      throw InputError(fmt::format("a shard has {} tokens, past the limit of {}", num_slots,
                                   ShortToken::max_groups * ShortToken::group_size),
                       fmt::format("use more {}", opt::shards));
    }
    shard_.slots.assign(num_slots, topic_at(shard_.tiling.num_topics));
    for (Shard::Document& document : shard_.documents) {
      if (!shard_.is_short(document) || document.length == 0) continue;
      const std::size_t groups = groups_for(document.length);
      document.place = static_cast<std::uint32_t>(std::exchange(next[groups], next[groups] + groups));
    }
  }

  void place_long_documents() {
    const auto width_of = [](std::size_t length) {
      return length <= UINT8_MAX ? 0 : length <= UINT16_MAX ? 1 : 2;
    };
    std::array<std::size_t, 3> counts{};
    for (const Shard::Document& document : shard_.documents) {
      if (!shard_.is_short(document)) ++counts.at(width_of(document.length));
    }
    DenseRows& rows = shard_.rows;
    rows.stride = round_up(shard_.tiling.num_topics, DenseRows::row_multiple);
    rows.first_medium = counts[0];
    rows.first_wide = counts[0] + counts[1];
    rows.narrow.resize(counts[0] * rows.stride);
    rows.medium.resize(counts[1] * rows.stride);
    rows.wide.resize(counts[2] * rows.stride);
    std::array<std::size_t, 3> next{0, rows.first_medium, rows.first_wide};
    for (Shard::Document& document : shard_.documents) {
      if (!shard_.is_short(document))
        document.place = static_cast<std::uint32_t>(next.at(width_of(document.length))++);
    }
  }

  void index_tokens() {
    source_.for_each([&](std::size_t index, std::vector<Term>& terms) {
      round_weights(terms);
      const Shard::Document document = shard_.documents[index];
      std::size_t position = 0;
      for (const Term& term : terms) {
        for (auto left = static_cast<std::size_t>(term.weight); left > 0; --left) {
          if (shard_.is_short(document)) {
            shard_.short_tokens[short_at_[to_index(term.word)]++] = {document.place,
                                                                     groups_for(document.length), position++};
          } else {
            shard_.long_rows[long_at_[to_index(term.word)]++] = document.place;
          }
        }
      }
    });
  }

  /// A counting sort of each word's tokens, so that they meet one length many times in a row, and the
  /// sampler's loop is predicted.
  void order_by_length() {
    std::vector<ShortToken> unordered;
    std::vector<std::size_t> next(groups_for(shard_.longest_short) + 1);
    ShortToken* tokens = shard_.short_tokens.data();
    for (const Shard::Word& word : shard_.words) {
      unordered.assign(tokens, tokens + word.num_short);
      std::ranges::fill(next, 0);
      for (const ShortToken token : unordered) ++next[groups_for(token.num_slots())];
      std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
      for (const ShortToken token : unordered) tokens[next[groups_for(token.num_slots())]++] = token;
      tokens += word.num_short;
    }
  }

  const Documents& source_;
  Shard& shard_;
  // By word: at first its number of tokens, then where the next one goes.
  std::vector<std::size_t> short_at_;
  std::vector<std::size_t> long_at_;
};

}  // namespace

std::size_t Shard::default_longest_short(std::size_t num_topics) {
  constexpr std::size_t always_short = 32;
  constexpr std::size_t topics_per_slot = 4;  // Summing one slot costs as much as this many counts of a row.
  return std::min(round_up(always_short + num_topics / topics_per_slot, ShortToken::group_size),
                  ShortToken::max_length);
}

Shard::Shard(const Documents& source, Tiling shape, std::size_t short_limit)
    : tiling(shape), longest_short(short_limit) {
  ShardBuilder(source, *this).build();
}

CountChanges Shard::make_changes() const {
  std::size_t capacity = 1 + 2 * num_tokens / INT16_MAX;
  for (const Word& word : words)
    capacity += std::min(2 * (std::size_t{word.num_short} + word.num_long), tiling.num_topics);
  return {tiling, capacity};
}

void Shard::count_tokens(CountChanges& changes) const {
  std::ranges::fill(changes.topic_totals, 0);
  std::ranges::fill(changes.tile_starts, 0);
  std::vector<std::int32_t> counts(tiling.num_topics);
  std::vector<TopicId> used(tiling.num_topics + 1);
  std::size_t num_used = 0;
  const auto count = [&](TopicId topic) {
    used[num_used] = topic;
    num_used += counts[to_index(topic)]++ == 0 ? 1 : 0;
  };
  const auto slot_of = [&](ShortToken token) { return &slots[token.first_slot() + token.position()]; };
  const ShortToken* in_short = short_tokens.data();
  const TopicId* in_long = long_topics.data();
  Cell* out = changes.cells.get();
  for (const Word& word : words) {
    for (std::size_t i = 0; i < word.num_short; ++i, ++in_short) {
      __builtin_prefetch(slot_of(in_short[lookahead]));
      count(*slot_of(*in_short));
    }
    for (std::size_t i = 0; i < word.num_long; ++i) count(*in_long++);
    const std::size_t first_key = to_index(word.id) % tiling.words_per_tile() * tiling.num_topics;
    const Cell* const start = out;
    for (const TopicId topic : std::span(used).first(std::exchange(num_used, 0))) {
      changes.topic_totals[to_index(topic)] += counts[to_index(topic)];
      out = put_cells(out, first_key + to_index(topic), std::exchange(counts[to_index(topic)], 0));
    }
    changes.tile_starts[to_index(word.id) / tiling.words_per_tile() + 1] +=
        static_cast<std::size_t>(out - start);
  }
  std::partial_sum(changes.tile_starts.begin(), changes.tile_starts.end(), changes.tile_starts.begin());
}

Assignments::Assignments(Shard& shard) : shard_(shard), long_topics_(shard.long_topics.size()) {
  row_starts_.resize(shard.rows.first_wide + shard.rows.wide.size() / shard.rows.stride + 1);
  for (const Shard::Document& document : shard.documents) {
    if (!shard.is_short(document)) row_starts_[document.place + 1] = document.length;
  }
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  std::vector<std::size_t> next = row_starts_;
  for (std::size_t i = 0; i < long_topics_.size(); ++i)
    long_topics_[next[shard.long_rows[i]]++] = shard.long_topics[i];
}

std::span<TopicId> Assignments::of(std::size_t document) {
  const Shard::Document found = shard_.documents[document];
  if (!shard_.is_short(found)) return {&long_topics_[row_starts_[found.place]], found.length};
  return {&shard_.slots[found.place * ShortToken::group_size], found.length};
}

void Assignments::store() {
  std::vector<std::size_t> next = row_starts_;
  for (std::size_t i = 0; i < long_topics_.size(); ++i)
    shard_.long_topics[i] = long_topics_[next[shard_.long_rows[i]]++];
  for (std::size_t row = 0; row + 1 < row_starts_.size(); ++row) {
    shard_.rows.visit(row, [&](auto* counts) {
      std::fill_n(counts, shard_.rows.stride, 0);
      for (std::size_t i = row_starts_[row]; i < row_starts_[row + 1]; ++i) {
        if (to_index(long_topics_[i]) < shard_.tiling.num_topics) ++counts[to_index(long_topics_[i])];
      }
    });
  }
}

}  // namespace adlda
