#include "counts/tile_sum.h"

#include <algorithm>
#include <utility>

namespace adlda {
namespace {

// A packed cell has the gap from the last key in its high bits, and its count in the others. Where cells are
// dense, the words are common and their counts large, so the density decides how the bits are divided.
constexpr int packed_bits = 16;
constexpr std::uint16_t escape = 0;  // Says that the cell follows as it is.

int count_bits_for(std::span<const Cell> cells) {
  const std::size_t three_gaps = 3 * std::size_t(cells.back().key - cells.front().key) / cells.size();
  return packed_bits - std::clamp(static_cast<int>(std::bit_width(three_gaps)), 2, 13);
}

/// The lowest `bits` of `code`, as a signed number.
std::int16_t count_in(unsigned code, int bits) {
  return static_cast<std::int16_t>(static_cast<std::int32_t>(code << (32 - bits)) >> (32 - bits));
}

}  // namespace

void TileSum::add(std::span<const Cell> cells) {
  std::int32_t* const sums = sums_.data();
  for (const Cell cell : cells) {
    sums[cell.key] += cell.count;
    touched_[cell.key / 64] |= std::uint64_t{1} << (cell.key % 64);
    any_touched_[cell.key / 64] = 1;
  }
  num_added_ += cells.size();
}

std::span<const Cell> TileSum::take() {
  result_.resize(std::max(result_.size(), std::exchange(num_added_, 0) + 1));
  // Listing the groups first, without a branch, spares a misprediction for each of them.
  std::array<std::uint16_t, Tiling::max_cells / 64 + 1>
      groups;  // NOLINT(*-member-init): written before read.
  std::size_t num_groups = 0;
  for (std::size_t first = 0; first < any_touched_.size(); first += 32) {
    constexpr std::array<std::uint8_t, 32> none{};
    if (std::memcmp(&any_touched_[first], none.data(), none.size()) == 0) continue;
    for (std::size_t group = first; group < first + none.size(); ++group) {
      groups[num_groups] = static_cast<std::uint16_t>(group);
      num_groups += std::exchange(any_touched_[group], 0);
    }
  }
  std::int32_t* const sums = sums_.data();
  Cell* out = result_.data();
  for (std::size_t next = 0; next < num_groups;) {
    std::uint64_t& bits = touched_[groups[next]];
    const std::size_t key = std::size_t{groups[next]} * 64 + std::countr_zero(bits);
    bits &= bits - 1;
    next += bits == 0 ? 1 : 0;
    out = put_cells(out, key, std::exchange(sums[key], 0));
  }
  return {result_.data(), out};
}

void pack_cells(std::span<const Cell> cells, Bytes& out) {
  out.clear();
  put_varint(out, cells.size());
  if (cells.empty()) return;
  const int count_bits = count_bits_for(cells);
  put_varint(out, static_cast<std::uint64_t>(count_bits));
  const std::size_t start = out.size();
  out.resize(start + (packed_cell_bytes + sizeof(Cell)) * cells.size());
  char* at = out.data() + start;
  unsigned key = 0;
  for (const Cell cell : cells) {
    const unsigned gap = cell.key - std::exchange(key, cell.key);
    const unsigned wide = gap << count_bits | (static_cast<unsigned>(cell.count) & ((1U << count_bits) - 1));
    const bool fits = wide <= UINT16_MAX && count_in(wide, count_bits) == cell.count;
    const std::uint16_t code = fits ? static_cast<std::uint16_t>(wide) : escape;
    std::memcpy(at, &code, sizeof code);
    std::memcpy(at + sizeof code, &cell, sizeof cell);
    at += sizeof code + (code == escape ? sizeof cell : 0);
  }
  out.resize(static_cast<std::size_t>(at - out.data()));
}

void unpack_cells(std::string_view packed, std::vector<Cell>& out) {
  ByteReader in(packed);
  const std::size_t size = in.varint();
  if (size == 0) return;
  const auto count_bits = static_cast<int>(in.varint());
  out.resize(out.size() + size);
  const char* at = in.rest().data();
  unsigned key = 0;
  for (Cell& cell : std::span(out).last(size)) {
    const unsigned code = load_fixed<std::uint16_t>(std::exchange(at, at + packed_cell_bytes));
    if (code == escape) [[unlikely]] {
      cell = load_fixed<Cell>(std::exchange(at, at + sizeof(Cell)));
      key = cell.key;
    } else {
      key += code >> count_bits;
      cell = {static_cast<std::uint16_t>(key), count_in(code, count_bits)};
    }
  }
}

}  // namespace adlda
