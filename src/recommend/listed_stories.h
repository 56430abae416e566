#pragma once

#include <unordered_map>
#include <vector>

#include "recommend/profiles.h"

namespace adlda {

/// Remembers the words of the matches already in a list, to detect a match that repeats one of them. A repeat
/// is a near-copy, or a repost of the same story with another comment.
class ListedStories {
 public:
  explicit ListedStories(const Profiler& profiler) : profiler_(profiler) {}

  /// Returns false if a match with these words repeats an earlier one. Otherwise it remembers the match and
  /// returns true.
  bool add_if_new(std::span<const ProfileFeature> words);

 private:
  const Profiler& profiler_;
  std::vector<std::size_t> lengths_;
  /// An inverted index: for each word, the listed matches that contain it, with the word's value in their
  /// unit vectors.
  std::unordered_map<FeatureId, std::vector<std::pair<std::size_t, double>>> by_word_;
};

}  // namespace adlda
