#pragma once

#include <array>

#include "base/bytes.h"
#include "counts/topic_word_counts.h"

namespace adlda {

/// Sums cells of one tile, in any order, in a time that depends only on their number.
class TileSum {
 public:
  void add(std::span<const Cell> cells);
  /// The sums, by ascending key and without zeros, valid until the next call. It starts again from nothing.
  std::span<const Cell> take();

 private:
  std::vector<std::int32_t> sums_;  // This and `keys_` get their memory from the thread that first uses them.
  std::array<std::uint64_t, Tiling::max_cells / 64> touched_{};  // A bit for each cell,
  std::array<char, Tiling::max_cells / 64> any_touched_{};       // and a flag for each group of 64.
  std::array<std::uint16_t, Tiling::max_cells / 64 + 1> groups_{};
  std::vector<std::uint16_t> keys_;
  std::size_t num_added_ = 0;
  std::vector<Cell> result_;
};

/// What a cell takes on the network, unless its count or its distance from the last is unusually large.
constexpr std::size_t packed_cell_bytes = 2;
/// Replaces `out`. The cells' keys must not descend.
void pack_cells(std::span<const Cell> cells, Bytes& out);
inline std::size_t num_packed_cells(std::string_view packed) { return ByteReader(packed).varint(); }
/// Writes them at `out`, and returns their end.
Cell* unpack_cells(std::string_view packed, Cell* out);

}  // namespace adlda
