#pragma once

#include <optional>
#include <string>

#include "tagger/calibration.h"
#include "tagger/guided_mixture.h"
#include "tagger/linear_svm.h"
#include "text/vocabulary.h"

namespace adlda {

/// Sums the values of each id, and takes 1 + ln of any sum above 1.
void collect_features(std::vector<Feature>& features);

/// A category, with what training found of it.
struct Category {
  std::string name;
  std::uint64_t num_examples = 0;
  double precision = 0;  // Both are by cross-validation.
  double recall = 0;
  double share = 0;  // Of the corpus.
  std::vector<std::string> words{};
};

struct Tag {
  std::optional<std::size_t> category;
  double confidence = 0;
  std::vector<double> probabilities{};  // By category. What they lack of 1 is that of none.
};

/// Sorts documents into categories. docs/categories.md gives the method. Thread-safe.
struct Tagger {
  /// `words` are the document's tokens with their counts. If `text` is empty, the characters are theirs.
  /// A document gets none if no word is a feature or `also_known`.
  using Words = std::span<const std::pair<std::string, double>>;
  Tag tag(Words words, std::string_view text, const Vocabulary& also_known) const;
  Tag tag(const ClassScores& scores) const;

  void write(Bytes& out) const;
  static Tagger read(std::string_view bytes);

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

/// Calls `visit(feature, count)` for each of a document's words, characters and pairs.
void for_each_feature(Tagger::Words words, std::string_view text,
                      const std::function<void(std::string_view, double)>& visit);

}  // namespace adlda
