#pragma once

#include <functional>

#include "base/ids.h"
#include "text/tokenized_text.h"

namespace adlda {

/// A word, a character or a pair of characters that a document has, with 1 + ln of its count.
struct Feature {
  FeatureId id;
  float value;
};

/// Calls `visit(feature, count)` for each of a document's words, characters and pairs of characters. The
/// characters are those of its text, or of its words if it has no text.
using VisitFeature = std::function<void(std::string_view feature, double count)>;
void for_each_feature(const TokenizedText& document, const VisitFeature& visit);

/// Adds up the counts of each id, and turns any sum above 1 into 1 + ln of it.
void collect_features(std::vector<Feature>& features);

}  // namespace adlda
