#include "text/word_breaker.h"

#include <unicode/errorcode.h>

#include "base/unicode.h"

namespace adlda {

WordBreaker::WordBreaker() {
  icu::ErrorCode status;
  // The POSIX rules also break at a full stop or a colon between letters, as in "end.Start".
  boundaries_.reset(icu::BreakIterator::createWordInstance(icu::Locale("en_US_POSIX"), status));
  text_.adoptInstead(utext_openUTF8(nullptr, "", 0, status));
  check_icu(status, "break words");
}

void WordBreaker::append_words(std::string_view text, std::vector<std::string_view>& words) {
  const auto keep = [&](std::string_view word) {
    if (has_letter(word)) words.push_back(word);
  };
  if (text.empty() || first_character(text).size == text.size()) return keep(text);

  icu::ErrorCode status;
  utext_openUTF8(text_.getAlias(), text.data(), static_cast<std::int64_t>(text.size()), status);
  boundaries_->setText(text_.getAlias(), status);
  check_icu(status, "break words");
  for (int start = 0, end = 0; (end = boundaries_->next()) != icu::BreakIterator::DONE; start = end) {
    // ICU counts '@' as a letter, to keep e-mail addresses whole; here it is punctuation.
    std::string_view word = text.substr(start, end - start);
    for (std::size_t at = 0; (at = word.find('@')) != std::string_view::npos; word.remove_prefix(at + 1)) {
      keep(word.substr(0, at));
    }
    keep(word);
  }
}

}  // namespace adlda
