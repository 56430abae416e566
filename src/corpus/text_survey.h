#pragma once

#include "corpus/text_options.h"
#include "records/text_kind.h"

namespace adlda {

/// Looks at all of a corpus's texts, to choose how they become words. Shares are judged on an even sample,
/// but every text is searched for unsegmented sentences.
class TextSurvey {
 public:
  void add(std::string_view text);

  bool has_text() const { return bytes_ > 0; }
  bool has_sentences() const { return num_with_sentences_ > 0; }
  /// The tokenizer that suits the texts.
  TokenizerKind kind() const;
  /// What the texts call for under that tokenizer or another. Each finding is told to `messages`.
  TextFindings findings(TokenizerKind kind, bool keeps_function_words, Messages& messages) const;

 private:
  std::vector<std::vector<std::string>> sampled_words(TokenizerKind kind) const;

  std::uint64_t num_texts_ = 0;
  std::uint64_t bytes_ = 0;
  /// A text is in the sample if the hash of its number is at most the bound, which halves when the sample is
  /// full.
  std::vector<std::pair<std::uint64_t, std::string>> sample_;
  std::uint64_t bound_ = UINT64_MAX;
  std::uint64_t num_with_sentences_ = 0;
  std::uint64_t bytes_with_sentences_ = 0;
  TextKindVote of_sentences_;
};

}  // namespace adlda
