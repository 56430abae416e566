#include "text/word_breaker.h"

#include <unicode/errorcode.h>

#include "base/unicode.h"
#include "text/cleaning.h"

namespace adlda {
namespace {

bool is_kana_at(std::string_view text, std::size_t at) {
  const char32_t code = at < text.size() ? first_character(text.substr(at)).code : 0;
  return code >= U'ぁ' && code <= U'ヺ';
}

}  // namespace

WordBreaker::WordBreaker(bool uses_word_list) : uses_word_list_(uses_word_list) {
  icu::ErrorCode status;
  // The POSIX rules also break at a full stop or a colon between letters, as in "end.Start".
  boundaries_.reset(icu::BreakIterator::createWordInstance(icu::Locale("en_US_POSIX"), status));
  text_.adoptInstead(utext_openUTF8(nullptr, "", 0, status));
  check_icu(status, "break words");
}

void WordBreaker::append_words(std::string_view text, std::vector<std::string_view>& words) {
  if (!uses_word_list_) return append_by_icu(text, words);
  std::size_t done = 0;
  for_each_chinese_run(text, [&](std::string_view bytes, std::u16string& run) {
    const auto start = static_cast<std::size_t>(bytes.data() - text.data());
    if (is_kana_at(text, start - ideograph_bytes) || is_kana_at(text, start + bytes.size()))
      return;  // Japanese.
    append_by_icu(text.substr(done, start - done), words);
    done = start + bytes.size();
    for (char16_t& character : run) character = static_cast<char16_t>(simplified(character));
    WordList::packaged().split(run, steps_);
    for (std::size_t at = 0; at < run.size(); at += steps_[at].length)
      words.push_back(bytes.substr(ideograph_bytes * at, ideograph_bytes * steps_[at].length));
  });
  append_by_icu(text.substr(done), words);
}

void WordBreaker::append_by_icu(std::string_view text, std::vector<std::string_view>& words) {
  const auto keep = [&](std::string_view word) {
    if (has_letter(word)) words.push_back(word);
  };
  if (!has_letter(text) || first_character(text).size == text.size()) return keep(text);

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
