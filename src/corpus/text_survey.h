#pragma once

#include "corpus/block_spool.h"
#include "corpus/text_options.h"
#include "records/text_kind.h"

namespace adlda {

/// Looks at all of a corpus's texts, to choose how they become words. Shares are judged on an even sample,
/// but every text is searched for unsegmented sentences.
class TextSurvey {
 public:
  /// Collective. The result is rank 0's.
  TextSurvey(const BlockSpool& spool, Workers workers);

  bool has_text() const { return bytes_ > 0; }
  bool has_sentences() const { return num_with_sentences_ > 0; }
  /// The tokenizer that suits the texts.
  TokenizerKind kind() const;
  /// What the texts call for under that tokenizer or another. Each finding is told to `messages`.
  TextFindings findings(TokenizerKind kind, bool keeps_function_words, Messages& messages) const;

 private:
  std::vector<std::vector<std::string>> sampled_words(TokenizerKind kind) const;

  std::uint64_t bytes_ = 0;
  std::vector<std::string> sample_;
  std::uint64_t num_with_sentences_ = 0;
  std::uint64_t bytes_with_sentences_ = 0;
  std::vector<std::string> with_sentences_;  // The first such texts.
};

}  // namespace adlda
