#pragma once

#include <functional>

#include "base/ids.h"
#include "text/tokenized_text.h"
#include "text/vocabulary.h"

namespace adlda {

/// A word, a character or a pair of adjacent characters that occurs in a document. After `collect_features`,
/// `value` is its sublinear term frequency, 1 + ln(count).
struct Feature {
  FeatureId id;
  float value;
};

using VisitFeature = std::function<void(std::string_view feature, double count)>;

/// The text that a tagger takes characters from.
enum class Wording {
  masked,  // Without @names and other private data.
  raw,     // Only a tagger from an older model file sees this.
};

/// Calls `visit(feature, count)` for each of a document's words and, in text that has ideographs, for its
/// characters and pairs of adjacent characters. The characters are taken from the document's text, or from
/// its words if it has no text.
void for_each_feature(const TokenizedText& document, Wording wording, const VisitFeature& visit);

/// Returns the document's features that are in `known`, collected.
std::vector<Feature> known_features(const TokenizedText& document, Wording wording, const Vocabulary& known);

/// Sorts the features by id and merges those with the same id, adding up their counts. A total above 1 is
/// then replaced by 1 + ln(total).
void collect_features(std::vector<Feature>& features);

bool has_ideograph(std::string_view text);

}  // namespace adlda
