#include "counts/tile_sum.h"

#include <algorithm>
#include <utility>

namespace adlda {
namespace {

// A packed cell has the gap from the last key in its high bits, and its count in the others. Where cells are
// dense, the words are common and their counts large, so the density decides how the bits are divided.
constexpr int packed_bits = 16;

/// A cell that does not fit. Its code is then its whole gap. These are listed after the codes, so that
/// unpacking needs no branch.
struct Misfit {
  std::uint16_t after_last;  // In cells.
  std::int16_t count;
};

int count_bits_for(std::span<const Cell> cells) {
  const std::size_t three_gaps = 3 * std::size_t(cells.back().key - cells.front().key) / cells.size();
  return packed_bits - std::clamp(static_cast<int>(std::bit_width(three_gaps)), 2, 13);
}

/// The lowest `bits` of `code`, as a signed number.
std::int32_t count_in(std::uint32_t code, int bits) {
  return static_cast<std::int32_t>(code << (32 - bits)) >> (32 - bits);
}

/// Lists `first` plus the place of each set bit, and clears them. It writes up to one number too many, and
/// goes four at a time, since a branch for each would often be mispredicted.
std::uint16_t* take_bits(std::uint64_t& set, std::size_t first, std::uint16_t* out) {
  std::uint64_t bits = std::exchange(set, 0);
  do {
    for (int i = 0; i < 4; ++i, bits &= bits - 1) {
      *out = static_cast<std::uint16_t>(first + std::countr_zero(bits | std::uint64_t{1} << 63));
      out += bits != 0 ? 1 : 0;
    }
  } while (bits != 0);
  return out;
}

}  // namespace

void TileSum::add(std::span<const Cell> cells) {
  sums_.resize(Tiling::max_cells);
  std::int32_t* const sums = sums_.data();
  for (const Cell cell : cells) {
    sums[cell.key] += cell.count;
    touched_[cell.key / 64] |= std::uint64_t{1} << (cell.key % 64);
    any_touched_[cell.key / 64] = 1;
  }
  num_added_ += cells.size();
}

std::span<const Cell> TileSum::take() {
  keys_.resize(Tiling::max_cells + 1);
  result_.resize(std::max(result_.size(), std::exchange(num_added_, 0) + 1));
  // The product gathers eight flags into its top byte.
  constexpr std::uint64_t gatherer = 0x0102040810204080;
  std::uint16_t* last_group = groups_.data();
  for (std::size_t first = 0; first < any_touched_.size(); first += 64) {
    std::uint64_t flags = 0;
    for (std::size_t i = 0; i < 64; i += 8)
      flags |= load_fixed<std::uint64_t>(&any_touched_[first + i]) * gatherer >> 56 << i;
    last_group = take_bits(flags, first, last_group);
  }
  any_touched_.fill(0);
  std::uint16_t* last_key = keys_.data();
  for (const std::size_t group : std::span(groups_.data(), last_group))
    last_key = take_bits(touched_[group], 64 * group, last_key);
  std::int32_t* const sums = sums_.data();
  Cell* out = result_.data();
  for (const std::size_t key : std::span(keys_.data(), last_key))
    out = put_cells(out, key, std::exchange(sums[key], 0));
  return {result_.data(), out};
}

void pack_cells(std::span<const Cell> cells, Bytes& out) {
  out.clear();
  put_varint(out, cells.size());
  if (cells.empty()) return;
  const int count_bits = count_bits_for(cells);
  put_varint(out, static_cast<std::uint64_t>(count_bits));
  const std::size_t start = out.size();
  out.resize(start + (packed_cell_bytes + sizeof(Misfit)) * cells.size());
  char* const codes = out.data() + start;
  char* misfits = codes + packed_cell_bytes * cells.size();
  unsigned key = 0;
  std::size_t last_misfit = 0;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const Cell cell = cells[at];
    const unsigned gap = cell.key - std::exchange(key, cell.key);
    unsigned code = gap << count_bits | (static_cast<unsigned>(cell.count) & ((1U << count_bits) - 1));
    if (code > UINT16_MAX || count_in(code, count_bits) != cell.count || at - last_misfit == UINT16_MAX) {
      const Misfit misfit{static_cast<std::uint16_t>(at - std::exchange(last_misfit, at)), cell.count};
      std::memcpy(std::exchange(misfits, misfits + sizeof misfit), &misfit, sizeof misfit);
      code = gap;
    }
    std::memcpy(codes + packed_cell_bytes * at, &code, packed_cell_bytes);
  }
  out.resize(static_cast<std::size_t>(misfits - out.data()));
}

Cell* unpack_cells(std::string_view packed, Cell* out) {
  ByteReader in(packed);
  const std::span cells(out, in.varint());
  if (cells.empty()) return out;
  const int count_bits = static_cast<int>(in.varint());
  const char* const codes = in.take(packed_cell_bytes * cells.size()).data();
  const auto code_at = [codes](std::size_t at) {
    return load_fixed<std::uint16_t>(codes + packed_cell_bytes * at);
  };
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const std::uint32_t code = code_at(at);
    const auto count = static_cast<std::uint32_t>(count_in(code, count_bits));
    const std::uint32_t cell = code >> count_bits | count << 16;  // As one number, it suits vectors.
    std::memcpy(&cells[at], &cell, sizeof cell);
  }
  for (std::size_t at = 0; !in.done();) {
    const auto misfit = in.fixed<Misfit>();
    at += misfit.after_last;
    cells[at] = {code_at(at), misfit.count};
  }
  std::uint16_t key = 0;
#pragma GCC unroll 8
  for (Cell& cell : cells) cell.key = key += cell.key;
  return out + cells.size();
}

}  // namespace adlda
