#include "base/unicode.h"

#include <simdjson.h>
#include <unicode/bytestream.h>
#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>

namespace adlda {
namespace {

/// Normalization sorts a run of combining marks in quadratic time, so runs are cut at this length. Real text
/// stays far below it: Unicode's stream-safe format (UAX #15) allows 30.
constexpr std::size_t max_combining_run = 256;

std::size_t size_of_piece(std::string_view text, const icu::Normalizer2& normalizer) {
  if (text.size() <= 4 * max_combining_run) return text.size();
  std::size_t size = 0;
  for (std::size_t run = 0; size < text.size() && run < max_combining_run;) {
    const Character next = first_character(text.substr(size));
    run = normalizer.hasBoundaryBefore(static_cast<UChar32>(next.code)) != 0 ? 0 : run + 1;
    size += next.size;
  }
  return size;
}

}  // namespace

void check_icu(UErrorCode status, const char* action) {
  if (U_FAILURE(status) != 0)
    throw std::runtime_error(std::string("ICU cannot ") + action + ": " + u_errorName(status));
}

std::string fold(std::string_view text) {
  icu::ErrorCode status;
  // ICU's own initialization is thread-safe too, but ThreadSanitizer cannot see that.
  static const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  for (std::size_t size = 0; normalizer != nullptr && !text.empty(); text.remove_prefix(size)) {
    size = size_of_piece(text, *normalizer);
    normalizer->normalizeUTF8(0, text.substr(0, size), sink, nullptr, status);
  }
  if (normalizer == nullptr || status.isFailure() != 0)
    throw std::runtime_error(std::string("ICU cannot fold text: ") + status.errorName());
  if (folded.find("’") != std::string::npos) boost::replace_all(folded, "’", "'");
  return folded;
}

std::string normalized(std::string_view text) {
  std::string visible;
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    const Character next = first_character(text);
    size = next.size;
    if (u_hasBinaryProperty(static_cast<UChar32>(next.code), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0)
      visible += text.substr(0, size);
  }
  icu::ErrorCode status;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCInstance(status);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  if (normalizer != nullptr) normalizer->normalizeUTF8(0, visible, sink, nullptr, status);
  check_icu(status, "normalize text");
  return result;
}

bool is_letter(char32_t code) {
  if (code < 0x80) return (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
  return (code >= 0x4E00 && code <= 0x9FA5) || u_isUAlphabetic(static_cast<UChar32>(code)) != 0;
}

std::string utf8_of(char32_t code) {
  std::string text;
  return icu::UnicodeString(static_cast<UChar32>(code)).toUTF8String(text);
}

bool is_ideograph(char32_t code) {
  if (code >= 0x4E00 && code <= 0x9FA5) return true;  // Fast path for the common ones.
  return u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_IDEOGRAPHIC) != 0;
}

bool is_unspaced(char32_t code) {
  return code >= 0x0E00 && (code <= 0x109F || (code >= 0x1780 && code <= 0x17FF) ||
                            (code >= 0x3041 && code <= 0x30FA) || is_ideograph(code));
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
