#include "base/white_space.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>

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
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_candidate(text[at])) continue;
    const std::size_t space = text[at] == ' ' ? 1 : leading_space(text.substr(at));
    if (space == 0) continue;
    if (at > start) fields.emplace_back(text.data() + start, at - start);
    start = at + space;
  }
  if (start < text.size()) fields.push_back(text.substr(start));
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
