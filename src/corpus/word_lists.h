#pragma once

#include <string>

#include "base/errors.h"
#include "io/file_guard.h"
#include "text/tokenizer.h"

namespace adlda {

/// Reads the user's stop lists and dictionaries, with the words folded as `tokenizer` folds text.
class WordListReader {
 public:
  /// Without `reads_any_form` (tokenizer rules 1), JSON is not read and dictionaries must be in jieba's form.
  WordListReader(const TokenizerSettings& tokenizer, std::string encoding, bool reads_any_form,
                 FileGuard& guard, Messages& messages)
      : tokenizer_(tokenizer),
        encoding_(std::move(encoding)),
        reads_any_form_(reads_any_form),
        guard_(guard),
        messages_(messages) {}

  /// Words between white space, or a JSON array.
  Vocabulary stop_words(const std::string& path) const;

  /// Lines of a word with a frequency and tags in any order, or a JSON array. Adds to `dictionary`, and
  /// single characters without a frequency to `characters`. Returns the words.
  Vocabulary read_dictionary(const std::string& path, Dictionary& dictionary, Vocabulary& characters) const;

 private:
  /// The lines, or the strings of a JSON array with `is_array` set.
  std::vector<std::string> entries(const std::string& path, bool& is_array) const;

  const TokenizerSettings& tokenizer_;
  std::string encoding_;
  bool reads_any_form_;
  FileGuard& guard_;
  Messages& messages_;
};

}  // namespace adlda
