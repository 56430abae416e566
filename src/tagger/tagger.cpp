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

std::vector<Feature> Tagger::features_of(const TokenizedText& document, const Vocabulary& model_words) const {
  const auto is_known = [&](const Token& token) {
    return features.contains(token.word) || model_words.contains(token.word);
  };
  if (wording == Wording::raw && std::ranges::none_of(document.tokens, is_known)) return {};
  return known_features(document, wording, features);
}

Tag Tagger::tag(std::span<const Feature> known) const {
  if (!known.empty())
    return tag({.of_mixture = mixture.scores(known, categories.size()), .of_svm = svm.scores(known, idf)});
  return {.category = std::nullopt,
          .confidence = 0,
          .probabilities =
              std::vector(categories.size(), is_exhaustive ? 1 / static_cast<double>(categories.size()) : 0)};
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

std::vector<std::string_view> Tagger::words_for(std::size_t category, const TokenizedText& document,
                                                std::span<const Feature> known) const {
  const double mixture_scale = calibration.mixture_weight * mixture.scale(known);
  const double svm_scale = calibration.svm_weight * LinearSvm::inverse_norm(known, idf);
  std::vector<std::pair<double, std::string_view>> supports;
  TokenizedText alone{{}, {Token()}};
  double support = 0;
  const VisitFeature add_to_logit = [&](std::string_view feature, double) {
    const std::optional<WordId> found = features.find(feature);
    if (!found) return;
    const FeatureId id = feature_at(to_index(*found));
    support += mixture_scale * mixture.gains[id][category] +
               svm_scale * idf[to_index(id)] * svm.weights[id][category];
  };
  for (const Token& token : document.tokens) {
    alone.tokens[0] = token;
    support = 0;
    for_each_feature(alone, Wording::masked, add_to_logit);
    if (support > 0) supports.emplace_back(-support, token.word);
  }
  std::ranges::sort(supports);
  supports.erase(std::unique(supports.begin(), supports.end()), supports.end());
  std::vector<std::string_view> words(supports.size());
  std::ranges::transform(supports, words.begin(), [](const auto& entry) { return entry.second; });
  return words;
}

std::vector<std::string> Tagger::names() const {
  std::vector<std::string> all(categories.size());
  std::ranges::transform(categories, all.begin(), &Category::name);
  return all;
}

}  // namespace adlda
