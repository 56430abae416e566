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

/// The documents that a tagger is fitted to: a sample of each category's labelled documents, and a sample of
/// the unlabelled ones.
class TrainingTexts {
 public:
  using Sample = BottomK<std::uint64_t, SampledText>;

  /// With seeds, the unlabelled sample is larger than `max_unlabelled`, so that it can be searched for enough
  /// documents with the seeds of a rare category.
  explicit TrainingTexts(bool has_seeds);

  /// Offers a document to the sample of each of its labels, or to the unlabelled sample if it has none. Equal
  /// documents must have equal hashes. `copy` is called only if the document enters a sample.
  void offer(std::span<const std::string> labels, std::uint64_t hash,
             const std::function<SampledText()>& copy);

  /// Throws InputError if there are too many categories, if one is spelled in two ways, or if a new one has
  /// only a single document. Warns of a new one with fewer than `few_labels`. `known` lists the categories
  /// that are not new, because they come from seeds or from an earlier model.
  void check_labels(const std::vector<std::string>& known, Messages& messages) const;

  const std::map<std::string, Sample, std::less<>>& labelled() const { return labelled_; }
  const Sample& unlabelled() const { return unlabelled_; }

 private:
  std::map<std::string, Sample, std::less<>> labelled_;
  Sample unlabelled_;
};

}  // namespace adlda
