#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/aligned.h"
#include "model/model_counts.h"

namespace adlda {

/// A count, or a change to one, in a tile of the topic-word matrix. What does not fit takes several cells.
struct Cell {
  std::uint16_t key;  // The word's row in the tile times K, plus the topic.
  std::int16_t count;
  bool operator==(const Cell&) const = default;
};

/// Writes `count` as cells at `out`, and returns their end. There must be room for a cell even if it is 0.
inline Cell* put_cells(Cell* out, std::size_t key, std::int32_t count) {
  const auto short_key = static_cast<std::uint16_t>(key);
  while (count != static_cast<std::int16_t>(count)) [[unlikely]] {
      const std::int16_t part = count > 0 ? INT16_MAX : -INT16_MAX;
      *out++ = {short_key, part};
      count -= part;
    }
  *out = {short_key, static_cast<std::int16_t>(count)};
  return out + (count != 0 ? 1 : 0);
}

/// The first cell whose key is at least `key`. It is seldom far, so bisection would be slower.
inline const Cell* skip_to(std::size_t key, const Cell* cell, const Cell* end) {
  constexpr std::ptrdiff_t leap = 8;
  while (end - cell > leap && cell[leap].key < key) cell += leap;
  while (cell != end && cell->key < key) ++cell;
  return cell;
}

/// Cuts the matrix into tiles of whole rows. A tile is summed in the L2 cache, and is the unit in which
/// threads and ranks share the merge.
struct Tiling {
  static constexpr std::size_t max_cells = 65'536;

  std::size_t num_words;
  std::size_t num_topics;

  std::size_t words_per_tile() const { return max_cells / num_topics; }
  std::size_t num_tiles() const { return divide_up(num_words, words_per_tile()); }
  std::size_t cells_in(std::size_t tile) const {
    return std::min(words_per_tile(), num_words - tile * words_per_tile()) * num_topics;
  }
};

/// The tokens of each word in each topic, as of the last merge. Every rank has all of them.
struct TopicWordCounts {
  explicit TopicWordCounts(Tiling shape)
      : tiling(shape), tiles(shape.num_tiles()), topic_totals(shape.num_topics) {}

  void for_each_row(const RowVisitor& visit) const { for_each_row_of(nullptr, visit); }
  /// Of the `wanted` words, or of all if it is null.
  void for_each_row_of(const WordTest& wanted, const RowVisitor& visit) const;

  Tiling tiling;
  std::vector<std::vector<Cell>> tiles;  // By ascending key, without zeros.
  std::vector<std::int64_t> topic_totals;
};

/// What one shard did to the counts in one sweep. The cells are in the order of their words.
struct CountChanges {
  CountChanges(Tiling tiling, std::size_t capacity)
      : cells(new Cell[capacity]), tile_starts(tiling.num_tiles() + 1), topic_totals(tiling.num_topics) {}

  std::span<const Cell> of_tile(std::size_t tile) const {
    return {cells.get() + tile_starts[tile], cells.get() + tile_starts[tile + 1]};
  }

  // Left uninitialised, so that only the part in use takes memory.
  std::unique_ptr<Cell[]> cells;  // NOLINT(modernize-avoid-c-arrays)
  std::vector<std::size_t> tile_starts;
  std::vector<std::int64_t> topic_totals;
};

}  // namespace adlda
