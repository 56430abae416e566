#pragma once

#include <optional>
#include <string>

#include "adlda/analysis.h"
#include "tagger/calibration.h"
#include "tagger/guided_mixture.h"
#include "tagger/linear_svm.h"
#include "text/vocabulary.h"

namespace adlda {

struct Tag {
  std::optional<std::size_t> category;
  double confidence = 0;
  std::vector<double> probabilities{};  // By category. What they lack of 1 is that of none.
};

/// Sorts documents into categories. docs/categories.md gives the method. Thread-safe.
struct Tagger {
  /// A document gets no category if none of its words is a feature or in `also_known`.
  Tag tag(const TokenizedText& document, const Vocabulary& also_known) const;
  Tag tag(const ClassScores& scores) const;

  std::vector<Category> categories;
  bool is_exhaustive = false;
  double ceiling = 1;  // Of the confidence.
  Vocabulary features{};
  std::vector<float> idf{};
  GuidedMixture mixture{};
  LinearSvm svm{};
  Calibration calibration{};
  std::vector<Example> labelled{};  // Kept, so that an update can add more.
};

}  // namespace adlda
