#pragma once

#include <optional>
#include <string>

#include "adlda/analysis.h"
#include "tagger/calibration.h"
#include "tagger/guided_mixture.h"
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

/// Classifies documents into categories, by the method that docs/categories.md describes. It is thread-safe.
struct Tagger {
  /// A document gets no category if none of its words is a feature or in `also_known`.
  Tag tag(const TokenizedText& document, const Vocabulary& also_known) const;
  Tag tag(const ClassScores& scores) const;

  std::vector<Category> categories;
  /// If true, every document is assumed to belong to one of the categories.
  bool is_exhaustive = false;
  /// Calibrated probabilities are multiplied by this, so that no tag is given as certain.
  double ceiling = 1;
  Vocabulary features{};
  std::vector<float> idf{};
  GuidedMixture mixture{};
  LinearSvm svm{};
  Calibration calibration{};
  /// The labelled examples are kept so that an update can fit again on them together with new ones.
  std::vector<Example> labelled{};
};

}  // namespace adlda
