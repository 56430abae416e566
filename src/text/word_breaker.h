#pragma once

#include <unicode/brkiter.h>

#include <memory>
#include <string_view>
#include <vector>

#include "text/word_list.h"

namespace adlda {

/// Breaks text at ICU's word boundaries, which for Chinese, Japanese and Thai come from its own dictionaries.
/// With `uses_word_list`, Chinese is broken by the packaged list instead.
class WordBreaker {
 public:
  explicit WordBreaker(bool uses_word_list);

  /// Appends the words of `text` that have a letter, so neither punctuation nor numbers.
  void append_words(std::string_view text, std::vector<std::string_view>& words);

 private:
  void append_by_icu(std::string_view text, std::vector<std::string_view>& words);

  bool uses_word_list_;
  std::vector<WordList::Step> steps_;
  std::unique_ptr<icu::BreakIterator> boundaries_;
  icu::LocalUTextPointer text_;
};

}  // namespace adlda
