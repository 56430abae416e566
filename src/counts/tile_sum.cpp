#include "counts/tile_sum.h"

#include <utility>

namespace adlda {
namespace {

constexpr std::int8_t wide_count = INT8_MIN;  // Says that the count follows in two bytes.
constexpr std::size_t wide_cell_bytes = packed_cell_bytes + 2;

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
  const std::size_t start = out.size();
  out.resize(start + wide_cell_bytes * cells.size());
  char* at = out.data() + start;
  for (const Cell cell : cells) {
    const bool narrow = cell.count > wide_count && cell.count <= INT8_MAX;
    std::memcpy(at, &cell.key, 2);
    at[2] = static_cast<char>(narrow ? cell.count : wide_count);
    std::memcpy(at + packed_cell_bytes, &cell.count, 2);
    at += narrow ? packed_cell_bytes : wide_cell_bytes;
  }
  out.resize(static_cast<std::size_t>(at - out.data()));
}

void unpack_cells(std::string_view packed, std::vector<Cell>& cells) {
  cells.resize(packed.size() / packed_cell_bytes);
  Cell* out = cells.data();
  for (const char* at = packed.data(); at != packed.data() + packed.size(); at += packed_cell_bytes, ++out) {
    std::memcpy(&out->key, at, 2);
    out->count = static_cast<std::int8_t>(at[2]);  // NOLINT(bugprone-signed-char-misuse): it is a number.
    if (out->count != wide_count) continue;
    std::memcpy(&out->count, at + packed_cell_bytes, 2);
    at += 2;
  }
  cells.resize(static_cast<std::size_t>(out - cells.data()));
}

}  // namespace adlda
