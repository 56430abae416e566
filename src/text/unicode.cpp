#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <simdjson.h>
#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>

namespace adlda {

std::string fold(std::string_view text) {
  icu::ErrorCode status;
  // ICU guards its first call too, but where the thread sanitizer cannot see it.
  static const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  if (normalizer != nullptr) normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (normalizer == nullptr || status.isFailure() != 0)
    throw std::runtime_error(std::string("ICU cannot fold text: ") + status.errorName());
  if (folded.find("’") != std::string::npos) boost::replace_all(folded, "’", "'");
  return folded;
}

bool is_letter(char32_t code) { return u_isUAlphabetic(static_cast<UChar32>(code)) != 0; }

bool is_ideograph(char32_t code) {
  if (code >= 0x4E00 && code <= 0x9FA5) return true;  // Nearly all that occur.
  return u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_IDEOGRAPHIC) != 0;
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

bool is_single_ideograph(std::string_view word) {
  if (word.empty() || word.size() > U8_MAX_LENGTH) return false;
  const Character first = first_character(word);
  return first.size == word.size() && is_ideograph(first.code);
}

bool has_letter(std::string_view text) {
  while (!text.empty()) {
    const Character next = first_character(text);
    if (is_letter(next.code)) return true;
    text.remove_prefix(next.size);
  }
  return false;
}

}  // namespace adlda
