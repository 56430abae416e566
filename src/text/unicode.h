#pragma once

#include <string>
#include <string_view>

namespace adlda {

/// Folds case and width (Unicode's NFKC_Casefold), and makes typographic apostrophes plain.
std::string fold(std::string_view text);

struct Character {
  char32_t code;  // U+FFFD for an invalid byte.
  std::size_t size;
};

/// The first character of `text`, which must not be empty.
Character first_character(std::string_view text);

bool is_letter(char32_t code);
/// A Chinese character.
bool is_ideograph(char32_t code);
bool has_letter(std::string_view text);

constexpr bool is_ascii_alphanumeric(char32_t code) {
  return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || (code >= '0' && code <= '9');
}

}  // namespace adlda
