#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "text/tokenized_text.h"

namespace adlda {

/// With fewer unlabelled documents than this, a tagger cannot learn what belongs to no category.
constexpr std::size_t min_unlabelled = 20;
/// A tagger learns from at most this many unlabelled documents.
constexpr std::size_t max_unlabelled = 25'000;
/// And from at most this many with each label.
constexpr std::size_t max_labels_of_category = 5000;
/// With fewer labels than this, a category can hardly be learned from its labels alone.
constexpr std::size_t few_labels = 5;

/// Returns a category's name with its case folded and its spaces removed. Two names that are equal in this
/// form denote the same category.
std::string plain_label(std::string_view name);

/// A copy of a document, kept to be tokenized later. It holds the start of the text, or the words with their
/// counts.
class SampledText {
 public:
  SampledText(std::string_view text, std::span<const Token> words);

  std::string_view text() const { return text_; }
  std::vector<Token> words() const;
  std::size_t num_bytes() const { return text_.size() + letters_.size(); }

 private:
  struct Word {
    std::uint32_t size;
    float count;
  };

  std::string text_;
  /// All the words are concatenated here, because a string for each would take several times the memory.
  std::string letters_;
  std::vector<Word> words_;
};

struct LabelledText {
  SampledText text;
  /// Indices into `TrainingTexts::categories`. A text with none was checked, and is in no category.
  std::vector<std::uint32_t> categories;
};

/// The documents that a tagger is fitted to. Each kind is a sample in random order, without copies.
struct TrainingTexts {
  std::vector<std::string> categories;
  std::vector<LabelledText> labelled;
  std::vector<SampledText> unlabelled;
  std::uint64_t num_rows = 0;  // Of the corpus that they were sampled from.
};

}  // namespace adlda
