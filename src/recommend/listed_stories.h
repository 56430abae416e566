#pragma once

#include <unordered_map>
#include <vector>

#include "recommend/profiles.h"

namespace adlda {

/// The words of a list's matches so far, to detect a repeat: a near-copy, or a repost with another comment.
class ListedStories {
 public:
  explicit ListedStories(const Profiler& profiler) : profiler_(profiler) {}

  /// Adds a match with these words and returns true, unless it repeats an earlier one.
  bool add_if_new(std::span<const ProfileFeature> words);

 private:
  const Profiler& profiler_;
  std::vector<std::size_t> lengths_;
  /// By word: the matches that have it, with its value in their unit vectors.
  std::unordered_map<FeatureId, std::vector<std::pair<std::size_t, double>>> by_word_;
};

}  // namespace adlda
