#pragma once

#include <functional>

#include "base/ids.h"
#include "text/tokenized_text.h"

namespace adlda {

/// A word, a character or a pair of adjacent characters that occurs in a document. After `collect_features`,
/// `value` is its sublinear term frequency, 1 + ln(count).
struct Feature {
  FeatureId id;
  float value;
};

using VisitFeature = std::function<void(std::string_view feature, double count)>;

/// Calls `visit(feature, count)` for each of a document's words and, in text that has ideographs, for its
/// characters and pairs of adjacent characters. The characters are taken from the document's text, or from
/// its words if it has no text.
void for_each_feature(const TokenizedText& document, const VisitFeature& visit);

/// Sorts the features by id and merges those with the same id, adding up their counts. A total above 1 is
/// then replaced by 1 + ln(total).
void collect_features(std::vector<Feature>& features);

}  // namespace adlda
