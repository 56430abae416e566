#pragma once

#include <unicode/utf8.h>
#include <unicode/utypes.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace adlda {

/// Throws "ICU cannot <action>" if `status` is a failure.
void check_icu(UErrorCode status, const char* action);

/// Folds case and width (Unicode's NFKC_Casefold), and makes typographic apostrophes plain.
std::string fold(std::string_view text);

/// The one form of all the ways in which Unicode can spell `text` (NFKC), without invisible characters.
std::string normalized(std::string_view text);

struct Character {
  char32_t code;  // U+FFFD for an invalid byte.
  std::size_t size;
};

/// The first character of `text`, which must not be empty.
[[gnu::always_inline]] inline Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(bytes, size, text.size(), code);
  return {static_cast<char32_t>(code), size};
}

std::string utf8_of(char32_t code);

bool is_letter(char32_t code);
/// A Chinese character.
bool is_ideograph(char32_t code);
/// A character of Chinese, Japanese, Thai, Lao, Myanmar or Khmer, which are written without spaces.
bool is_unspaced(char32_t code);
bool is_single_ideograph(std::string_view word);

bool is_utf8(std::string_view text);
bool has_letter(std::string_view text);

constexpr bool is_among(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}

constexpr bool is_ascii_alphanumeric(char32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || (code >= '0' && code <= '9');
}

}  // namespace adlda
