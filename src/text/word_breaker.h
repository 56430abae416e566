#pragma once

#include <unicode/brkiter.h>

#include <memory>
#include <string_view>
#include <vector>

namespace adlda {

/// ICU's word boundaries, which for Chinese, Japanese and Thai come from its own dictionaries.
class WordBreaker {
 public:
  WordBreaker();

  /// Appends the words of `text` that have a letter, so neither punctuation nor numbers.
  void append_words(std::string_view text, std::vector<std::string_view>& words);

 private:
  std::unique_ptr<icu::BreakIterator> boundaries_;
  icu::LocalUTextPointer text_;
};

}  // namespace adlda
