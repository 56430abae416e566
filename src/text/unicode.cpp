#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/errorcode.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>

namespace adlda {

std::string fold(std::string_view text) {
  icu::ErrorCode status;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  std::string folded;
  icu::StringByteSink<std::string> sink(&folded);
  if (status.isSuccess() != 0) normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  if (status.isFailure() != 0)
    throw std::runtime_error(std::string("ICU cannot fold text: ") + status.errorName());
  if (folded.find("’") != std::string::npos) boost::replace_all(folded, "’", "'");
  return folded;
}

Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(bytes, size, text.size(), code);
  return {static_cast<char32_t>(code), size};
}

bool is_letter(char32_t code) { return u_isUAlphabetic(static_cast<UChar32>(code)) != 0; }

bool is_ideograph(char32_t code) {
  return u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_IDEOGRAPHIC) != 0;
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
