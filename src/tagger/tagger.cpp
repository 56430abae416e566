#include "tagger/tagger.h"

#include <algorithm>
#include <numeric>

namespace adlda {
namespace {

/// The best category is assigned if its probability reaches this threshold or the probability of no category.
/// The threshold is below a half, because a tag that is right four times in ten already raises the F1 of most
/// categories.
constexpr double min_tag_probability = 0.4;

}  // namespace

Tag Tagger::tag(const TokenizedText& document, const Vocabulary& also_known) const {
  std::vector<Feature> known;
  known.reserve(document.tokens.size() + document.text.size());
  for_each_feature(document, [&](std::string_view feature, double count) {
    if (const auto id = features.find(feature))
      known.push_back({feature_at(to_index(*id)), static_cast<float>(count)});
  });
  const auto is_known = [&](const Token& token) {
    return features.contains(token.word) || also_known.contains(token.word);
  };
  if (known.empty() || std::ranges::none_of(document.tokens, is_known))
    return {.category = std::nullopt,
            .confidence = 0,
            .probabilities = std::vector(categories.size(),
                                         is_exhaustive ? 1 / static_cast<double>(categories.size()) : 0)};
  collect_features(known);
  return tag({.of_mixture = mixture.scores(known, categories.size()), .of_svm = svm.scores(known, idf)});
}

Tag Tagger::tag(const ClassScores& scores) const {
  std::vector<double> probabilities = calibration.probabilities(scores);
  const auto best = std::ranges::max_element(probabilities);
  const double none =
      is_exhaustive ? 0 : std::max(0.0, 1 - std::accumulate(probabilities.begin(), probabilities.end(), 0.0));
  const bool has_category = *best >= std::min(min_tag_probability, none);
  // Scaling by the ceiling removes some probability. That goes to "no category" or, if the categories are
  // exhaustive, is spread evenly over them.
  const double spread = is_exhaustive ? (1 - ceiling) / static_cast<double>(categories.size()) : 0;
  for (double& probability : probabilities) probability = ceiling * probability + spread;
  return {.category = has_category ? std::optional<std::size_t>(best - probabilities.begin()) : std::nullopt,
          .confidence = has_category ? *best : ceiling * none,
          .probabilities = std::move(probabilities)};
}

}  // namespace adlda
