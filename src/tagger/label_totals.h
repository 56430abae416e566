#pragma once

#include "tagger/training_set.h"

namespace adlda {

/// How many of a group's posts have a feature.
struct FeatureCount {
  FeatureId feature;
  std::uint32_t posts;
};

/// What a tagger keeps of the posts with one label, so that an update can go on from them. It holds no post.
struct LabelTotals {
  /// One for each post, ascending. They tell when a post is labelled again.
  std::vector<std::uint32_t> digests;
  /// By ascending feature. It is empty for a single post, whose words it would list.
  std::vector<FeatureCount> counts;
};

/// The same for a group of unlabelled posts that are alike.
struct GroupTotals {
  std::size_t num_posts;
  std::vector<FeatureCount> counts;
};

std::vector<FeatureCount> count_features(std::span<const Example* const> examples);

/// Returns `num_posts` made-up examples that have these totals.
std::vector<Example> deal_out(std::span<const FeatureCount> counts, std::size_t num_posts);

/// Returns the totals of each category, and last those of the posts that are in none. An example that only
/// seeds have labelled is left out.
std::vector<LabelTotals> total_by_label(std::span<const Example> labelled, std::size_t num_categories);

/// Returns a post's digest, from its features in any order. It has too few bits to find the post by. It does
/// not depend on how ideographs are joined into words, which an update may change.
std::uint32_t digest_of(std::vector<std::string_view> features);

}  // namespace adlda
