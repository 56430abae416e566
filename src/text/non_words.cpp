#include "text/non_words.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <vector>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"

namespace adlda {
namespace {

/// Six Chinese characters, or five and a mark.
constexpr std::size_t least_sentence_bytes = 18;

/// Names of offices and titles of films are long too, so a shorter sentence must show a mark or a long
/// number.
bool is_sentence(std::string_view token) {
  constexpr std::size_t longest_chinese_name = 20;
  constexpr std::size_t longest_other_word = 30;
  constexpr std::size_t least_clause = 5;
  constexpr std::size_t long_number = 7;
  if (token.size() < least_sentence_bytes) return false;
  std::size_t unspaced = 0;
  std::size_t ideographs = 0;
  std::size_t digits = 0;
  bool has_mark = false;
  for (; !token.empty(); token.remove_prefix(first_character(token).size)) {
    const char32_t code = first_character(token).code;
    unspaced += is_unspaced(code) ? 1 : 0;
    ideographs += is_ideograph(code) ? 1 : 0;
    digits += code >= '0' && code <= '9' ? 1 : 0;
    has_mark |= unspaced > 0 && is_among(code, U",!?;，。！？；：、…");
    if (ideographs > longest_chinese_name || unspaced > longest_other_word) return true;
    if ((has_mark && unspaced >= least_clause) || (digits >= long_number && unspaced >= 2)) return true;
  }
  return false;
}

/// Emoji are not punctuation, since they can tell a subject.
bool is_punctuation(std::string_view token) {
  for (; !token.empty(); token.remove_prefix(first_character(token).size)) {
    const auto code = static_cast<UChar32>(first_character(token).code);
    if ((U_GET_GC_MASK(code) & (U_GC_P_MASK | U_GC_SM_MASK | U_GC_SK_MASK | U_GC_CF_MASK)) == 0) return false;
  }
  return true;
}

}  // namespace

bool is_non_word(std::string_view token) {
  return is_punctuation(token) || is_sentence(token) || token.starts_with("www.") ||
         (token.starts_with("http") &&
          (token.size() <= 5 ? token == "http" || token == "https" : token.find("://") < 6));
}

bool has_sentence(std::string_view text) {
  if (!has_run_without_space(text, least_sentence_bytes)) return false;
  std::vector<std::string_view> fields;
  split_fields(text, fields);
  return std::ranges::any_of(fields, is_sentence);
}

}  // namespace adlda
