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

}  // namespace

bool ListedStories::add_if_new(std::span<const ProfileFeature> words) {
  struct Overlap {
    double cosine = 0;
    double normalized_idf = 0;
    std::size_t words = 0;
  };
  double square = 0;
  for (const ProfileFeature word : words) square += word.value() * word.value();
  const double scale = 1 / std::sqrt(square);
  std::vector<Overlap> overlaps(lengths_.size());
  for (const ProfileFeature word : words) {
    const auto found = by_word_.find(FeatureId{word.id});
    if (found == by_word_.end()) continue;
    const double normalized_idf = profiler_.normalized_idf(word.id);
    for (const auto& [listed, value] : found->second) {
      Overlap& overlap = overlaps[listed];
      overlap = {overlap.cosine + value * word.value() * scale, overlap.normalized_idf + normalized_idf,
                 overlap.words + 1};
      const bool is_one_story =
          overlap.normalized_idf >= same_story_idf_sum &&
          static_cast<double>(overlap.words) >=
              same_story_word_fraction * static_cast<double>(std::min(words.size(), lengths_[listed]));
      if (overlap.cosine >= near_copy_cosine || is_one_story) return false;
    }
  }
  for (const ProfileFeature word : words)
    by_word_[FeatureId{word.id}].emplace_back(lengths_.size(), word.value() * scale);
  lengths_.push_back(words.size());
  return true;
}

}  // namespace adlda
