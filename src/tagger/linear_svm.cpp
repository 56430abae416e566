#include "tagger/linear_svm.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"

namespace adlda {
namespace {

constexpr int epochs = 8;
/// The intercept is learned as the weight of an extra feature, which has this value in every document.
constexpr float intercept_scaling = 0.5F;
/// The SVM's parameter C for a labelled example.
constexpr float labelled_cost = 1;
/// An unlabelled example is used as a negative but may well belong to the category, so its C is much lower.
constexpr float unlabelled_cost = 0.05F;

/// Sets `sums` to the scores of a document whose `inverse_norm` is `scale`.
void score_into(std::span<float> sums, const WeightTable& weights, std::span<const Feature> features,
                std::span<const float> idf, float scale) {
  weights.sum_rows(sums, features,
                   [=](Feature feature) { return scale * feature.value * idf[to_index(feature.id)]; });
  weights.add_to(sums, feature_at(idf.size()), intercept_scaling);
}

}  // namespace

float LinearSvm::inverse_norm(std::span<const Feature> features, std::span<const float> idf) {
  float square = 1e-9F;
  for (const auto [feature, value] : features)
    square += value * idf[to_index(feature)] * value * idf[to_index(feature)];
  return 1 / std::sqrt(square);
}

std::vector<float> LinearSvm::scores(std::span<const Feature> features, std::span<const float> idf) const {
  std::vector<float> sums(weights.width);
  score_into(sums, weights, features, idf, inverse_norm(features, idf));
  return sums;
}

// Dual coordinate descent on the squared hinge loss (Hsieh et al., 2008).
LinearSvm fit_svm(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included) {
  LinearSvm svm{WeightTable(training.idf.size() + 1, training.num_categories)};
  struct Dual {
    const Example* example;
    float scale;
    float ridge;
    std::vector<float> alphas;
  };
  std::vector<Dual> duals;
  for (std::size_t at = 0; at < training.examples.size(); ++at) {
    const float cost = at < training.num_labelled ? labelled_cost : unlabelled_cost;
    if (is_included(at))
      duals.push_back({&training.examples[at],
                       LinearSvm::inverse_norm(training.examples[at].context(), training.idf), 0.5F / cost,
                       std::vector<float>(training.num_categories)});
  }
  RandomStream random(1);
  WeightTable steps(1, training.num_categories);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    random.shuffle(std::span(duals));
    for (auto& [example, scale, ridge, alphas] : duals) {
      score_into(steps.cells, svm.weights, example->context(), training.idf, scale);
      for (std::size_t category = 0; category < alphas.size(); ++category) {
        const float sign = example->is_in(category) ? 1 : -1;
        const float gradient = sign * steps.cells[category] - 1 + ridge * alphas[category];
        const float alpha =
            std::max(0.0F, alphas[category] - gradient / (1 + intercept_scaling * intercept_scaling + ridge));
        steps.cells[category] = sign * (alpha - std::exchange(alphas[category], alpha));
      }
      for (const auto [feature, value] : example->context())
        steps.add_to(svm.weights[feature], FeatureId(), scale * value * training.idf[to_index(feature)]);
      steps.add_to(svm.weights[feature_at(training.idf.size())], FeatureId(), intercept_scaling);
    }
  }
  std::vector<std::uint32_t> labelled_posts(training.idf.size());
  for (std::size_t at = 0; at < training.num_labelled; ++at) {
    if (!is_included(at)) continue;
    for (const Feature feature : training.examples[at].features) ++labelled_posts[to_index(feature.id)];
  }
  // The pairs of one post alone would all have weights in the same proportions, and so could be found.
  for (std::size_t feature = 0; feature < labelled_posts.size(); ++feature) {
    if (training.is_pair[feature] && labelled_posts[feature] == 1)
      std::ranges::fill(svm.weights[feature_at(feature)], 0);
  }
  return svm;
}

}  // namespace adlda
