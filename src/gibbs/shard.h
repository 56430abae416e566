#pragma once

#include <cstring>

#include "corpus/documents.h"
#include "counts/topic_word_counts.h"

namespace adlda {

/// Where a token of a short document is, in six bytes.
class ShortToken {
 public:
  /// A short document is its tokens' topics, padded with "no topic" to whole groups.
  static constexpr std::size_t group_size = 8;
  static constexpr std::size_t max_length = 2040;
  static constexpr std::size_t max_groups = std::size_t{1} << 29;  // In a shard.

  ShortToken() = default;
  ShortToken(std::size_t first_group, std::size_t num_groups, std::size_t position)
      : low_(static_cast<std::uint32_t>(first_group << 3 | position >> 8)),
        num_groups_(static_cast<std::uint8_t>(num_groups)),
        position_(static_cast<std::uint8_t>(position)) {}

  std::size_t first_slot() const { return low_ & ~7U; }
  std::size_t num_slots() const { return num_groups_ * group_size; }
  std::size_t position() const { return (low_ & 7U) << 8 | position_; }

 private:
  [[gnu::packed]] std::uint32_t low_ = 0;
  std::uint8_t num_groups_ = 0;
  std::uint8_t position_ = 0;
};

/// n_dk for long documents, as dense rows with the narrowest counts that their lengths allow. Row numbers run
/// through the narrow rows, then the medium ones, then the wide ones.
struct DenseRows {
  static constexpr std::size_t row_multiple = 16;

  /// Calls `use` with a pointer to the row's counts.
  template <class Use>
  void visit(std::size_t row, Use use) {
    if (row < first_medium) return use(&narrow[row * stride]);
    if (row < first_wide) return use(&medium[(row - first_medium) * stride]);
    use(&wide[(row - first_wide) * stride]);
  }

  std::size_t stride = 0;
  std::size_t first_medium = 0;
  std::size_t first_wide = 0;
  AlignedVector<std::uint8_t> narrow;
  AlignedVector<std::uint16_t> medium;
  AlignedVector<std::int32_t> wide;
};

/// A shard's tokens, laid out to be visited word by word. A token's topic is K until it is first placed.
struct Shard {
  struct Word {
    WordId id;
    std::uint32_t num_short;
    std::uint32_t num_long;
  };
  struct Document {
    std::uint32_t place;  // A short one's first group; a long one's row.
    std::uint32_t length;
  };

  /// The sampler looks this far ahead, so the token arrays end with as many dummies.
  static constexpr std::size_t lookahead = 32;

  /// The longest document whose own topics are quicker to walk than a row of K counts.
  static std::size_t default_longest_short(std::size_t num_topics);

  /// Rounds fractional weights. No word may have more than INT32_MAX tokens.
  Shard(const Documents& source, Tiling shape, std::size_t short_limit);

  bool is_short(const Document& document) const { return document.length <= longest_short; }
  /// Room for any one sweep's changes.
  CountChanges make_changes() const;
  /// Sets `changes` to the counts of all this shard's tokens.
  void count_tokens(CountChanges& changes) const;

  Tiling tiling;
  std::size_t longest_short;
  std::uint64_t num_tokens = 0;
  bool was_rounded = false;
  std::vector<Document> documents;
  std::vector<Word> words;  // Those that occur, ascending.

  AlignedVector<TopicId> slots;            // The short documents, shortest first.
  AlignedVector<ShortToken> short_tokens;  // By word.

  DenseRows rows;
  std::vector<std::uint32_t> long_rows;  // The long documents' tokens, by word: their rows,
  std::vector<TopicId> long_topics;      // and their topics.
};

/// A shard's assignments by document, each in the order of its words: the form that does not depend on the
/// layout. After changing them, call `store`.
class Assignments {
 public:
  explicit Assignments(Shard& shard);

  std::span<TopicId> of(std::size_t document);
  void store();

 private:
  Shard& shard_;
  std::vector<std::size_t> row_starts_;
  std::vector<TopicId> long_topics_;
};

}  // namespace adlda
