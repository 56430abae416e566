#include "recommend/listed_stories.h"

#include <cmath>

namespace adlda {
namespace {

constexpr double near_copy_cosine = 0.7;
/// Two texts tell the same story if they share at least `same_story_word_fraction` of the shorter one's
/// words, and the normalized IDFs of the shared words sum to at least `same_story_idf_sum`. A word that
/// occurs in only one document has a normalized IDF of about 1.
constexpr double same_story_word_fraction = 0.6;
constexpr double same_story_idf_sum = 2;
/// A match must be this close to a post that the user has seen to be a copy of it.
constexpr double seen_copy_cosine = 0.9;

double inverse_length(std::span<const ProfileFeature> words) {
  double square = 0;
  for (const ProfileFeature word : words) square += word.value() * word.value();
  return 1 / std::sqrt(square);
}

}  // namespace

// A post without words is compared by its characters.
std::span<const ProfileFeature> ListedStories::words_of(std::span<const ProfileFeature> vector) const {
  const auto words = std::ranges::partition_point(
      vector, [&](ProfileFeature feature) { return !profiler_.is_word(feature.id); });
  if (words != vector.end()) return {words, vector.end()};
  return {std::ranges::partition_point(
              vector, [&](ProfileFeature feature) { return profiler_.is_topic(feature.id); }),
          vector.end()};
}

void ListedStories::add(std::span<const ProfileFeature> words, bool is_seen) {
  const double scale = inverse_length(words);
  for (const ProfileFeature word : words)
    by_word_.emplace(FeatureId{word.id}, std::pair(stories_.size(), word.value() * scale));
  stories_.push_back({words.size(), is_seen});
}

void ListedStories::add_seen(std::span<const ProfileFeature> vector) {
  add(words_of(vector), /*is_seen=*/true);
}

bool ListedStories::add_if_new(std::span<const ProfileFeature> vector) {
  struct Overlap {
    double cosine = 0;
    double normalized_idf = 0;
    std::size_t words = 0;
  };
  const std::span<const ProfileFeature> words = words_of(vector);
  const double scale = inverse_length(words);
  std::vector<Overlap> overlaps(stories_.size());
  for (const ProfileFeature word : words) {
    const auto [first, end] = by_word_.equal_range(FeatureId{word.id});
    const double normalized_idf =
        first != end && profiler_.is_word(word.id) ? profiler_.normalized_idf(word.id) : 0;
    for (auto found = first; found != end; ++found) {
      const auto [listed, value] = found->second;
      const Story& story = stories_[listed];
      Overlap& overlap = overlaps[listed];
      overlap = {overlap.cosine + value * word.value() * scale, overlap.normalized_idf + normalized_idf,
                 overlap.words + 1};
      const bool is_one_story =
          overlap.normalized_idf >= same_story_idf_sum &&
          static_cast<double>(overlap.words) >=
              same_story_word_fraction * static_cast<double>(std::min(words.size(), story.num_words));
      if (story.is_seen ? overlap.cosine >= seen_copy_cosine
                        : overlap.cosine >= near_copy_cosine || is_one_story)
        return false;
    }
  }
  add(words, /*is_seen=*/false);
  return true;
}

}  // namespace adlda
