#pragma once

#include <optional>
#include <vector>

#include "recommend/posts.h"

namespace adlda {

/// A topic or a word, with a value from 0 to 1. The topics have the first ids.
struct [[gnu::packed]] ProfileFeature {
  static constexpr double unit = 1.0 / UINT16_MAX;

  FeatureId id;
  std::uint16_t units;

  double value() const { return units * unit; }
};

/// One post, or one person's posts, as a unit vector over the topics and another over the words, by ascending
/// id. The parts that belong to hidden topics are removed after normalizing.
struct Profile {
  std::vector<ProfileFeature> features;
  std::optional<Instant> latest;
  /// For several posts: each topic that is the largest in enough of them, with the fraction of those posts.
  std::vector<std::pair<TopicId, double>> interests;
};

/// Makes profiles. docs/recommending.md gives the formulas.
class Profiler {
 public:
  /// `model` must outlive it. `half_life` is in days.
  Profiler(const TopicModel& model, std::optional<double> half_life);

  /// Gives ids to the post's new words. Call it for every candidate post before making its profile.
  void add_words_of(const AnalyzedPost& post);
  /// The same, and counts the post's document frequencies, which changes every profile.
  void learn(const AnalyzedPost& post);
  // What it has learned.
  void write(Bytes& out) const;
  void read(ByteReader& in);

  enum class Side { candidate, query };
  /// Thread-safe.
  Profile profile(std::span<const AnalyzedPost> posts, Side side) const;
  /// With a weight for each post, in place of the one by its age.
  Profile profile(std::vector<AnalyzedPost> posts, std::vector<double> weights, Side side) const;
  /// The weight at `now` of something dated `time`: it halves with every half-life.
  double decay(std::optional<Instant> time, std::optional<Instant> now) const;

  const TopicModel& model() const { return *model_; }
  std::optional<double> half_life() const { return half_life_; }
  std::size_t num_topics() const { return model_->num_topics(); }
  bool is_topic(FeatureId feature) const { return to_index(feature) < num_topics(); }
  std::size_t num_features() const { return num_topics() + frequencies_.size(); }
  std::string_view spelling(FeatureId word) const;
  /// The IDF scaled from 0, for a word in all documents, to about 1, for a word in only one.
  double normalized_idf(FeatureId word) const;

 private:
  std::vector<Term> terms_of(const AnalyzedPost& post) const;
  FeatureId feature_of(WordId word) const { return feature_at(num_topics() + to_index(word)); }
  WordId word_of(FeatureId feature) const { return word_at(to_index(feature) - num_topics()); }
  double idf(WordId word) const;
  void add_topics(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                  Profile& profile) const;
  void add_words(std::span<const AnalyzedPost> posts, std::span<const double> weights, Side side,
                 Profile& profile) const;

  const TopicModel* model_;
  std::optional<double> half_life_;
  Vocabulary new_words_;                    // Their ids follow the model's.
  std::vector<std::uint64_t> frequencies_;  // By word: its documents among the model's and the candidates.
  std::uint64_t num_documents_;
  std::vector<float> shown_;  // By the model's word: the part of its tokens that is in no hidden topic.
};

}  // namespace adlda
