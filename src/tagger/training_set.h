#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tagger/weight_table.h"

namespace adlda {

/// A document in the form that the tagger is fitted to.
struct Example {
  enum class Origin {
    post,
    seeds,     // It has its category for its seed words, and not from a label.
    stand_in,  // It is made up from totals, for a post that is not at hand.
  };

  bool is_in(std::size_t category) const { return std::ranges::count(categories, category) > 0; }
  /// Returns the features other than those of seed words. An example that got its category from a seed is
  /// trivially recognized by that seed, which would say nothing about how well other documents are
  /// classified.
  std::span<const Feature> context() const {
    return std::span(features).first(features.size() - num_seed_features);
  }

  std::vector<Feature> features;  // No feature occurs twice.
  /// A labelled example that has none was checked, and is in no category.
  std::vector<std::uint32_t> categories{};
  Origin origin = Origin::post;
  std::uint32_t digest = 0;           // Of a labelled post. See `LabelTotals`.
  std::uint32_t topic = 0;            // The document's largest topic.
  std::size_t num_seed_features = 0;  // The features of seed words come last in `features`.
};

/// The data that a tagger is fitted to. The labelled examples come first, and the rest are an unbiased sample
/// of the unlabelled documents.
struct TrainingSet {
  std::vector<Example> examples;
  std::size_t num_labelled = 0;
  std::size_t num_categories = 0;
  std::size_t num_topics = 0;
  std::vector<float> idf;  // Indexed by feature.
  /// For each feature, whether it is neither a word of the model nor one character. Such pairs chain together
  /// into a text, so a tagger keeps no trace of those that only one labelled post has.
  std::vector<bool> is_pair;
  /// For each category, the largest fraction of the corpus that it can plausibly cover.
  std::vector<float> max_shares;
  /// If true, every document is assumed to belong to one of the categories.
  bool is_exhaustive = false;
  /// True if some category has too few labels, so that documents with its seed words serve as its examples.
  bool rests_on_seeds = false;

  std::span<const Example> labelled() const { return std::span(examples).first(num_labelled); }
  std::span<const Example> unlabelled() const { return std::span(examples).subspan(num_labelled); }
};

}  // namespace adlda
