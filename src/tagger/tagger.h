#pragma once

#include <optional>
#include <string>

#include "adlda/analysis.h"
#include "tagger/calibration.h"
#include "tagger/guided_mixture.h"
#include "tagger/label_totals.h"
#include "tagger/linear_svm.h"
#include "text/vocabulary.h"

namespace adlda {

/// The category that is predicted for a document, if any, and the probability that this is right.
struct Tag {
  std::optional<std::size_t> category;
  double confidence = 0;
  /// The probability of each category. The remainder up to 1 is the probability of no category.
  std::vector<double> probabilities{};
};

/// The type that a program gave its labels in. The categories' names are their spellings.
enum class LabelType { text, integer, real, boolean };

/// Classifies documents into categories, by the method that docs/categories.md describes. It is thread-safe.
struct Tagger {
  /// Returns what the tagger knows of a document. If that is nothing, the document gets no category.
  /// `model_words` is the vocabulary of the topic model.
  std::vector<Feature> features_of(const TokenizedText& document, const Vocabulary& model_words) const;
  Tag tag(std::span<const Feature> known) const;
  Tag tag(const ClassScores& scores) const;
  /// Returns the words of `document` that speak for `category`, by themselves or by their characters, the
  /// strongest first. `known` is the result of `features_of`.
  std::vector<std::string_view> words_for(std::size_t category, const TokenizedText& document,
                                          std::span<const Feature> known) const;
  std::vector<std::string> names() const;

  std::vector<Category> categories;
  /// If true, every document is assumed to belong to one of the categories.
  bool is_exhaustive = false;
  Wording wording = Wording::masked;
  /// Calibrated probabilities are multiplied by this, so that no tag is given as certain.
  double ceiling = 1;
  Vocabulary features{};
  std::vector<float> idf{};
  GuidedMixture mixture{};
  LinearSvm svm{};
  Calibration calibration{};

  // The rest serves an update, which fits a tagger again.

  std::vector<LabelTotals> totals{};              // By category, and last for none.
  std::vector<GroupTotals> background{};          // Of the unlabelled posts.
  std::vector<std::vector<std::string>> seeds{};  // By category.
  bool was_told_exhaustive = false;   // Otherwise that only followed from every post's having a label.
  bool has_drawn_background = false;  // Whether made-up documents stood in for unlabelled posts.
  bool has_few_in_none = false;  // If so, the classifiers were fitted as if the categories were exhaustive.
  std::string none_label{};
  LabelType label_type = LabelType::text;
};

}  // namespace adlda
