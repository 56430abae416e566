#pragma once

#include <functional>
#include <map>
#include <span>

#include "base/bottom_k.h"
#include "base/errors.h"
#include "text/tokenized_text.h"

namespace adlda {

/// With fewer unlabelled documents than this, a tagger cannot learn what belongs to no category.
constexpr std::size_t min_unlabelled = 20;
/// A tagger learns from at most this many unlabelled documents.
constexpr std::size_t max_unlabelled = 25'000;
/// A category with fewer labels than this is hardly learned from them.
constexpr std::size_t few_labels = 5;

/// A category's name without case and spaces. Two names that are equal in this form are one category.
std::string plain_label(std::string_view name);

/// A copy of a document that is still to be tokenized: the start of its text, or its counted words.
class SampledText {
 public:
  SampledText(std::string_view text, std::span<const Token> words);

  std::string_view text() const { return text_; }
  std::vector<Token> words() const;

 private:
  struct Word {
    std::uint32_t size;
    float count;
  };

  std::string text_;
  std::string letters_;  // All the words, joined. A string for each would take several times the memory.
  std::vector<Word> words_;
};

/// The documents that a tagger is fitted to: a sample of each category's, and one of the unlabelled ones.
class TrainingTexts {
 public:
  using Sample = BottomK<std::uint64_t, SampledText>;

  /// A rare category's seeds are looked for in a larger sample than is learned from.
  explicit TrainingTexts(bool has_seeds);

  /// Equal documents must have equal hashes. `copy` is called only if the document enters a sample.
  void offer(std::span<const std::string> labels, std::uint64_t hash,
             const std::function<SampledText()>& copy);

  /// Refuses a category with too few labels, and two spellings of one. `known` has the categories of the
  /// seeds and of an earlier model.
  void check_labels(const std::vector<std::string>& known, Messages& messages) const;

  const std::map<std::string, Sample, std::less<>>& labelled() const { return labelled_; }
  const Sample& unlabelled() const { return unlabelled_; }

 private:
  std::map<std::string, Sample, std::less<>> labelled_;
  Sample unlabelled_;
};

}  // namespace adlda
