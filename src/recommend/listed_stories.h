#pragma once

#include <unordered_map>
#include <vector>

#include "recommend/profiles.h"

namespace adlda {

/// Remembers the words of the matches already in a list, to detect a match that repeats one of them. A repeat
/// is a near-copy, or a repost of the same story with another comment. Each argument is a candidate's vector.
class ListedStories {
 public:
  explicit ListedStories(const Profiler& profiler) : profiler_(profiler) {}

  /// Remembers a post that the user has read. Only a near-copy repeats it, since more on its story is
  /// welcome.
  void add_seen(std::span<const ProfileFeature> vector);
  /// Returns false if this match repeats an earlier one. Otherwise it remembers the match and returns true.
  bool add_if_new(std::span<const ProfileFeature> vector);

 private:
  struct Story {
    std::size_t num_words;
    bool is_seen;
  };

  std::span<const ProfileFeature> words_of(std::span<const ProfileFeature> vector) const;
  void add(std::span<const ProfileFeature> words, bool is_seen);

  const Profiler& profiler_;
  std::vector<Story> stories_;
  /// An inverted index: for each word, the stories that contain it, with the word's value in their unit
  /// vectors.
  std::unordered_multimap<FeatureId, std::pair<std::size_t, double>> by_word_;
};

}  // namespace adlda
