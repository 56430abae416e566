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

float inverse_norm(std::span<const Feature> features, std::span<const float> idf) {
  float square = 1e-9F;
  for (const auto [feature, value] : features)
    square += value * idf[to_index(feature)] * value * idf[to_index(feature)];
  return 1 / std::sqrt(square);
}

}  // namespace

std::vector<float> LinearSvm::scores(std::span<const Feature> features, std::span<const float> idf) const {
  std::vector<float> sums(weights.width);
  const float scale = inverse_norm(features, idf);
  for (const auto [feature, value] : features)
    weights.add_to(sums, feature, scale * value * idf[to_index(feature)]);
  weights.add_to(sums, feature_at(idf.size()), intercept_scaling);
  return sums;
}

// Dual coordinate descent on the squared hinge loss (Hsieh et al., 2008).
LinearSvm fit_svm(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included) {
  LinearSvm svm{WeightTable(training.idf.size() + 1, training.num_categories)};
  std::vector<std::pair<const Example*, std::vector<float>>> duals;
  for (std::size_t at = 0; at < training.examples.size(); ++at) {
    if (is_included(at)) duals.emplace_back(&training.examples[at], training.num_categories);
  }
  RandomStream random(1);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    random.shuffle(std::span(duals));
    for (auto& [example, alphas] : duals) {
      const float ridge = 0.5F / (example->category == Example::unlabelled ? unlabelled_cost : labelled_cost);
      WeightTable steps(1, training.num_categories);
      steps.cells = svm.scores(example->context(), training.idf);
      for (std::size_t category = 0; category < alphas.size(); ++category) {
        const float sign = category == example->category ? 1 : -1;
        const float gradient = sign * steps.cells[category] - 1 + ridge * alphas[category];
        const float alpha =
            std::max(0.0F, alphas[category] - gradient / (1 + intercept_scaling * intercept_scaling + ridge));
        steps.cells[category] = sign * (alpha - std::exchange(alphas[category], alpha));
      }
      const float scale = inverse_norm(example->context(), training.idf);
      for (const auto [feature, value] : example->context())
        steps.add_to(svm.weights[feature], FeatureId(), scale * value * training.idf[to_index(feature)]);
      steps.add_to(svm.weights[feature_at(training.idf.size())], FeatureId(), intercept_scaling);
    }
  }
  return svm;
}

}  // namespace adlda
