#include "categories/feature_selection.h"

#include <cmath>
#include <functional>
#include <numeric>

#include "base/idf.h"
#include "base/unicode.h"

namespace adlda {
namespace {

constexpr std::size_t max_tagger_features = 80'000;
constexpr std::size_t max_tagger_weights = 4'000'000;  // Limits features times categories.
constexpr double min_posts_of_feature = 2;
constexpr double min_posts_of_pair = 3;
constexpr FeatureId dropped_feature{UINT32_MAX};

void renumber_features(Example& example, std::span<const FeatureId> new_ids) {
  const auto is_dropped = [](Feature feature) { return feature.id == dropped_feature; };
  for (Feature& feature : example.features) feature.id = new_ids[to_index(feature.id)];
  example.num_seed_features -=
      std::ranges::count_if(std::span(example.features).last(example.num_seed_features), is_dropped);
  std::erase_if(example.features, is_dropped);
}

}  // namespace

std::size_t max_features(std::size_t num_categories) {
  return std::min(max_tagger_features, max_tagger_weights / num_categories);
}

// Features are ranked by document frequency, with a labelled example counting twice and the seeds first.
Vocabulary select_features(TrainingSet& training, const Vocabulary& all, const Vocabulary& model_words,
                           const Vocabulary& vouched_for) {
  std::vector<double> documents(all.size());
  std::vector<double> posts(all.size());  // A post that its seeds have labelled is among the unlabelled too.
  std::vector<double> priorities(all.size());
  for (std::size_t at = 0; at < training.examples.size(); ++at) {
    const Example& example = training.examples[at];
    const double priority = at >= training.num_labelled ? 1 : example.context().empty() ? HUGE_VAL : 2;
    for (const Feature feature : example.features) {
      ++documents[to_index(feature.id)];
      posts[to_index(feature.id)] += example.origin == Example::Origin::seeds ? 0.5 : 1;
      priorities[to_index(feature.id)] += priority;
    }
  }
  std::vector<std::uint32_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_pair = [&](std::uint32_t id) {
    const std::string_view feature = all[word_at(id)];
    return !feature.empty() && first_character(feature).size < feature.size() &&
           !model_words.contains(feature);
  };
  const auto is_common = [&](std::uint32_t id) {
    if (posts[id] >= min_posts_of_pair || priorities[id] == HUGE_VAL) return true;
    return (posts[id] >= min_posts_of_feature && !is_pair(id)) ||
           (posts[id] > 0 && vouched_for.contains(all[word_at(id)]));
  };
  std::erase_if(order, std::not_fn(is_common));
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t id) { return priorities[id]; });
  order.resize(std::min(order.size(), max_features(training.num_categories)));

  Vocabulary kept;
  std::vector<FeatureId> new_ids(all.size(), dropped_feature);
  for (const std::uint32_t id : order) {
    new_ids[id] = feature_at(to_index(kept.add(all[word_at(id)])));
    training.is_pair.push_back(is_pair(id));
    training.idf.push_back(
        static_cast<float>(smooth_idf(static_cast<double>(training.examples.size()), documents[id])));
  }
  for (Example& example : training.examples) renumber_features(example, new_ids);
  return kept;
}

}  // namespace adlda
