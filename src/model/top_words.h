#pragma once

#include <vector>

#include "model/topic_model.h"

namespace adlda {

struct Workers;

/// For each topic its likeliest words, the likeliest first, ties in byte order.
using TopWords = std::vector<std::vector<WordId>>;

/// Counts for display. LDA's are unchanged. A mixture model has the corpus's common words in every topic, so
/// its counts are weighted by each word's informativeness.
class ShownCounts {
 public:
  /// What `rows` reads, or `model`, must outlive this. It is collective if there are `workers`.
  ShownCounts(Algorithm algorithm, Rows rows, std::size_t num_topics, const Workers* workers = nullptr);
  explicit ShownCounts(const TopicModel& model)
      : ShownCounts(model.algorithm, model.counts.rows(), model.num_topics()) {}

  /// Each topic keeps its total.
  void for_each_row(const RowVisitor& visit) const;
  Rows rows() const { return std::bind_front(&ShownCounts::for_each_row, this); }
  /// p(word | topic) by these counts, which must be `model`'s.
  double probability(const TopicModel& model, WordId word, TopicId topic) const {
    return (model.counts.at(word, topic) * factor(word, topic) + model.priors.beta) / model.topic_mass(topic);
  }

 private:
  double factor(WordId word, TopicId topic) const {
    return weights_.empty() ? 1 : weights_[to_index(word)] * scales_[to_index(topic)];
  }

  Rows rows_;
  std::vector<float> weights_;  // By word.
  std::vector<double> scales_;  // By topic.
};

TopWords find_top_words(const Rows& for_each_row, const Vocabulary& words, std::size_t num_topics,
                        std::size_t limit);
TopWords find_top_words(const TopicModel& model, std::size_t limit);

/// Topics as lists of words, which is all that the coherence measures need of a model.
using WordLists = std::vector<std::vector<std::string>>;
WordLists spelt_out(const TopWords& top, const Vocabulary& words);

/// By topic, the user's name for it, or else three words that are frequent in it and rare in the others.
std::vector<std::string> topic_names(const TopicModel& model);

struct TopicSummary {
  std::string name;  // As `topic_names` gives it.
  CuratedTopic edits;
  double share;
  double alpha;
  std::vector<std::string> words;     // The likeliest first,
  std::vector<double> probabilities;  // and p(word | topic) of each.
};
std::vector<TopicSummary> summarize_topics(const TopicModel& model, std::size_t num_words);

}  // namespace adlda
