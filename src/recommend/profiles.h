#pragma once

#include <optional>
#include <vector>

#include "recommend/characters.h"
#include "recommend/posts.h"

namespace adlda {

/// One entry of a sparse vector: a topic, a character or a word, with a value from 0 to 1 in 16-bit fixed
/// point. Their ids are in that order.
struct [[gnu::packed]] ProfileFeature {
  static constexpr double unit = 1.0 / UINT16_MAX;

  FeatureId id;
  std::uint16_t units;

  double value() const { return units * unit; }
};

/// The sparse vector of one post or of one person's posts. It consists of a unit vector over the topics and
/// another over the characters and words, sorted by feature id. What belongs to hidden topics is removed
/// after normalizing, so either part may be shorter than 1.
struct Profile {
  std::vector<ProfileFeature> features;
  std::optional<Instant> latest;
  /// The topics that are the largest topic in enough of the posts, each with the weighted fraction of those
  /// posts. It is empty for a single post.
  std::vector<std::pair<TopicId, double>> interests;
};

/// Turns posts into profiles, and keeps the document frequencies for their TF-IDF weights.
/// docs/recommending.md gives the formulas.
///
/// A candidate's words are weighted by the model's IDF alone, and only a query's by an IDF that counts the
/// candidates too, much as in SMART's lnc.ltc scheme. So no post changes the profile of another, and an index
/// that has been changed ranks exactly as one that is made afresh.
class Profiler {
 public:
  /// `model` must outlive the profiler. `half_life` is in days.
  Profiler(const TopicModel& model, std::optional<double> half_life);

  /// Counts the post in the document frequencies. A profile ignores the words that neither the model nor a
  /// counted post has, so call this for every candidate post before making its profile.
  void learn(const AnalyzedPost& post);
  /// Undoes `learn`.
  void forget(const AnalyzedPost& post);

  /// Adds `change` to the number of candidates, and to that of those who have each of this vector's
  /// characters.
  void count_characters(std::span<const ProfileFeature> candidate, int change);

  enum class Side { candidate, query };
  /// Makes one profile of the posts, in which older posts weigh less if there is a half-life. Several threads
  /// may call it at once.
  Profile profile(std::span<const AnalyzedPost> posts, Side side) const;
  /// Makes one profile of the posts with the given weights, whatever their ages. Near-copies count once, with
  /// the largest of their weights.
  Profile profile(std::vector<AnalyzedPost> posts, std::vector<double> weights, Side side) const;
  /// The weight at `now` of something dated `time`: it halves with every half-life.
  double decay(std::optional<Instant> time, std::optional<Instant> now) const;

  const TopicModel& model() const { return *model_; }
  std::optional<double> half_life() const { return half_life_; }
  std::size_t num_topics() const { return model_->num_topics(); }
  bool is_topic(FeatureId feature) const { return to_index(feature) < num_topics(); }
  bool is_word(FeatureId feature) const { return to_index(feature) >= num_topics() + num_character_codes; }
  std::size_t num_features() const { return num_topics() + num_character_codes + frequencies_.size(); }
  char32_t character_of(FeatureId feature) const {
    return static_cast<char32_t>(to_index(feature) - num_topics());
  }
  std::string_view spelling(FeatureId word) const;
  /// The order that breaks ties between features. It is that of their ids, except that the ids of new words
  /// depend on what was added and removed in the past, so those go by their spelling.
  bool comes_before(FeatureId a, FeatureId b) const;
  /// The IDF scaled from 0, for a word in all documents, to about 1, for a word in only one.
  double normalized_idf(FeatureId word) const;

 private:
  std::vector<Term> terms_of(const AnalyzedPost& post) const;
  FeatureId feature_of(WordId word) const {
    return feature_at(num_topics() + num_character_codes + to_index(word));
  }
  WordId word_of(FeatureId feature) const {
    return word_at(to_index(feature) - num_topics() - num_character_codes);
  }
  double idf(WordId word) const;
  double model_idf(WordId word) const {
    return model_idfs_[std::min(to_index(word), model_idfs_.size() - 1)];
  }
  void add_topics(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                  Profile& profile) const;
  double shown_fraction(WordId word) const {
    return to_index(word) < shown_fractions_.size() ? shown_fractions_[to_index(word)] : 1;
  }
  /// These two return unit vectors.
  std::vector<Term> word_vector(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                                Side side) const;
  std::vector<Term> character_vector(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                                     Side side, CharacterCounter& counter) const;
  void add_text(std::span<const AnalyzedPost> posts, std::span<const double> weights, Side side,
                Profile& profile) const;

  const TopicModel* model_;
  std::optional<double> half_life_;
  /// The candidates' words that the model lacks. Their ids follow those of the model's words.
  Vocabulary new_words_;
  /// For each word, the number of training documents and candidate posts that contain it.
  std::vector<std::uint64_t> frequencies_;
  std::uint64_t num_documents_;
  std::uint64_t num_grouped_posts_ = 0;
  /// For each of the model's words, the fraction of its tokens that are not assigned to hidden topics.
  std::vector<float> shown_fractions_;
  /// The IDF over the training documents of each of the model's words, and last that of any other word.
  std::vector<double> model_idfs_;
  /// For each character, the number of candidates that have it.
  std::vector<std::int64_t> character_frequencies_ = std::vector<std::int64_t>(num_character_codes);
  std::int64_t num_candidates_ = 0;
};

}  // namespace adlda
