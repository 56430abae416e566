#include <unicode/unistr.h>

#include <algorithm>

#include "base/white_space.h"
#include "records/format_hints.h"

namespace adlda {
namespace {

std::string unescaped(std::string_view word) {
  if (word.find('\\') == std::string_view::npos) return std::string(word);
  std::string plain;
  icu::UnicodeString::fromUTF8(word).unescape().toUTF8String(plain);
  std::ranges::replace(plain, '\0', ' ');
  return plain.empty() ? std::string(word) : plain;  // ICU gives nothing for a malformed escape.
}

}  // namespace

std::optional<std::vector<std::string>> quoted_words(std::string_view text) {
  text = trim(text);
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  std::vector<std::string> words;
  for (text = trim(text.substr(1, text.size() - 2)); !text.empty();) {
    if (text.starts_with('u')) text.remove_prefix(1);  // Python 2.
    if (!text.starts_with('\'') && !text.starts_with('"')) return std::nullopt;
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size()) return std::nullopt;
    words.push_back(unescaped(text.substr(1, end - 1)));
    text = trim(text.substr(end + 1));
    if (text.starts_with(',')) text = trim(text.substr(1));
  }
  return words;
}

}  // namespace adlda
