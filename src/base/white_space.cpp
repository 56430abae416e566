#include "base/white_space.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/unicode.h"

namespace adlda {
namespace {

/// The bytes that can start white space in UTF-8. No Chinese character does, so those are never decoded.
constexpr std::array<bool, 256> may_start_space = [] {
  std::array<bool, 256> table{};
  for (const int byte : {0x09, 0x0A, 0x0B, 0x0C, 0x0D, 0x20, 0xC2, 0xE1, 0xE2, 0xE3}) table.at(byte) = true;
  return table;
}();

bool is_candidate(char byte) { return may_start_space[static_cast<unsigned char>(byte)]; }

constexpr std::size_t block_size = 64;

/// A bit for each of up to 64 bytes that passes `test`. The compiler turns the first loop into vector code,
/// so that no byte takes a branch.
template <class Test>
std::uint64_t bits_where(std::string_view block, Test test) {
  std::array<std::uint8_t, block_size> bytes{};
  std::memcpy(bytes.data(), block.data(), block.size());
  for (std::uint8_t& byte : bytes) byte = test(byte) ? 1 : 0;
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < block_size; at += 8) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &bytes[at], 8);
    bits |=
        eight * 0x0102040810204080 >> 56 << at;  // The product gathers the bytes' low bits in its top byte.
  }
  return block.size() < block_size ? bits & ((std::uint64_t{1} << block.size()) - 1) : bits;
}

/// The bytes that may start white space, and a few others.
std::uint64_t candidates_in(std::string_view block) {
  return bits_where(block,
                    [](std::uint8_t byte) { return byte <= ' ' || byte == 0xC2 || (byte & 0xFC) == 0xE0; });
}

}  // namespace

std::size_t leading_space(std::string_view text) {
  if (text.empty() || !is_candidate(text[0])) return 0;
  if (U8_IS_SINGLE(text[0])) return 1;
  const Character first = first_character(text);
  return u_isUWhiteSpace(static_cast<UChar32>(first.code)) != 0 ? first.size : 0;
}

void split_fields(std::string_view text, std::vector<std::string_view>& fields) {
  fields.clear();
  std::size_t start = 0;
  for (std::size_t block = 0; block < text.size(); block += block_size) {
    for (std::uint64_t bits = candidates_in(text.substr(block, block_size)); bits != 0; bits &= bits - 1) {
      const std::size_t at = block + static_cast<std::size_t>(std::countr_zero(bits));
      const std::size_t space = text[at] == ' ' ? 1 : leading_space(text.substr(at));
      if (space == 0) continue;
      if (at > start) fields.emplace_back(text.data() + start, at - start);
      start = at + space;
    }
  }
  if (start < text.size()) fields.push_back(text.substr(start));
}

bool has_run_without_space(std::string_view text, std::size_t size) {
  // The blocks overlap, so that any such run lies within one.
  for (std::size_t block = 0; block + size <= text.size(); block += block_size - size + 1) {
    std::uint64_t starts =
        bits_where(text.substr(block, block_size), [](std::uint8_t byte) { return byte != ' '; });
    for (std::size_t length = 1; length < size; length += std::min(length, size - length))
      starts &= starts >> std::min(length, size - length);
    if (starts != 0) return true;
  }
  return false;
}

std::string_view trim(std::string_view text) {
  while (const std::size_t space = leading_space(text)) text.remove_prefix(space);
  for (std::size_t tail = 1; tail <= std::min<std::size_t>(3, text.size()); ++tail) {
    if (leading_space(text.substr(text.size() - tail)) != tail) continue;
    text.remove_suffix(tail);
    tail = 0;
  }
  return text;
}

}  // namespace adlda
