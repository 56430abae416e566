#pragma once

#include <optional>
#include <vector>

#include "recommend/posts.h"

namespace adlda {

/// A topic or a word, with a value from 0 to 1. The topics have the first ids.
struct [[gnu::packed]] Feature {
  static constexpr double unit = 1.0 / UINT16_MAX;

  std::uint32_t id;
  std::uint16_t units;

  double value() const { return units * unit; }
};

/// One post, or several of one person's: a unit vector over the topics and another over the words, by
/// ascending id. What belongs to hidden topics is then taken out.
struct Profile {
  std::vector<Feature> features;
  std::optional<LocalTime> latest;
  /// Of several posts: the topics that lead in a fair part of them, with that part.
  std::vector<std::pair<TopicId, double>> interests;
};

/// Makes profiles. docs/recommending.md gives the formulas.
class Profiler {
 public:
  /// `model` must outlive it. `half_life` is in days.
  Profiler(const TopicModel& model, std::optional<double> half_life);

  /// First for each of the candidates' posts: counts its words.
  void learn(const Post& post);

  enum class Side { candidate, query };
  /// Thread-safe.
  Profile profile(std::span<const Post> posts, Side side) const;
  /// What is left of something from `time` at `now`.
  double decay(std::optional<LocalTime> time, std::optional<LocalTime> now) const;

  const TopicModel& model() const { return model_; }
  std::optional<double> half_life() const { return half_life_; }
  std::size_t num_topics() const { return model_.num_topics(); }
  std::size_t num_features() const { return num_topics() + frequencies_.size(); }
  std::string_view spelling(std::size_t word_feature) const;
  /// How unlikely a text is to have the word by chance: 0 for a word in all documents, and 1 for one in one.
  double normalized_idf(std::size_t word_feature) const;

 private:
  std::vector<Term> terms_of(const Post& post) const;
  double idf(WordId word) const;
  void add_topics(std::span<const Post> posts, std::span<const double> weights, Profile& profile) const;
  void add_words(std::span<const Post> posts, std::span<const double> weights, Side side,
                 Profile& profile) const;

  const TopicModel& model_;
  std::optional<double> half_life_;
  Vocabulary new_words_;                    // Their ids follow the model's.
  std::vector<std::uint64_t> frequencies_;  // By word: its documents among the model's and the candidates.
  std::uint64_t num_documents_;
  std::vector<float> shown_;  // By the model's word: the part of its tokens that is in no hidden topic.
};

}  // namespace adlda
