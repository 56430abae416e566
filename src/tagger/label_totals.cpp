#include "tagger/label_totals.h"

#include <numeric>

#include "base/hash.h"
#include "base/random.h"
#include "base/sort_by_id.h"
#include "base/unicode.h"

namespace adlda {

std::vector<FeatureCount> count_features(std::span<const Example* const> examples) {
  std::vector<Feature> all;
  for (const Example* example : examples)
    all.insert(all.end(), example->features.begin(), example->features.end());
  sort_by_id(all, &Feature::id);
  std::vector<FeatureCount> counts;
  for (const Feature feature : all) {
    if (counts.empty() || counts.back().feature != feature.id) counts.push_back({feature.id, 0});
    ++counts.back().posts;
  }
  return counts;
}

std::vector<Example> deal_out(std::span<const FeatureCount> counts, std::size_t num_posts) {
  std::vector<Example> examples(num_posts, {.features = {}, .origin = Example::Origin::stand_in});
  std::vector<std::size_t> order(num_posts);
  std::iota(order.begin(), order.end(), 0);
  RandomStream random(counts.size());
  for (const auto [feature, posts] : counts) {
    // A partial shuffle picks that many different examples.
    for (std::size_t dealt = 0; dealt < std::min<std::size_t>(posts, num_posts); ++dealt) {
      std::swap(order[dealt], order[dealt + random.below(num_posts - dealt)]);
      examples[order[dealt]].features.push_back({feature, 1});
    }
  }
  return examples;
}

std::vector<LabelTotals> total_by_label(std::span<const Example> labelled, std::size_t num_categories) {
  std::vector<std::vector<const Example*>> members(num_categories + 1);
  for (const Example& example : labelled) {
    if (example.origin == Example::Origin::seeds) continue;
    for (const std::uint32_t category : example.categories) members[category].push_back(&example);
    if (example.categories.empty()) members.back().push_back(&example);
  }
  std::vector<LabelTotals> all;
  for (const std::vector<const Example*>& examples : members) {
    LabelTotals& totals = all.emplace_back();
    for (const Example* example : examples) totals.digests.push_back(example->digest);
    std::ranges::sort(totals.digests);
    if (examples.size() > 1) totals.counts = count_features(examples);
  }
  return all;
}

std::uint32_t digest_of(std::vector<std::string_view> features) {
  if (std::ranges::any_of(features, has_ideograph)) {
    std::erase_if(features, [](std::string_view feature) {
      const bool is_latin_word = feature.size() > 1 && std::ranges::all_of(feature, is_ascii_alphanumeric);
      return !is_latin_word && !is_single_ideograph(feature);
    });
  }
  std::ranges::sort(features);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  std::uint64_t digest = 0;
  for (const std::string_view feature : features) digest = hash_bytes(feature, digest);
  return static_cast<std::uint32_t>(digest);
}

}  // namespace adlda
