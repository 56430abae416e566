#pragma once

#include <map>

#include "model/top_words.h"

// How alike two topics are. The measure is the Bhattacharyya coefficient of their words' shares, the sum of
// sqrt(p q), which is 1 for equal topics. The forms here differ in which words they sum over.
namespace adlda {

/// Over each topic's leading words, so that every pair of topics can be compared quickly, within a model or
/// between two. The roots of those words' shares make a unit vector, and the coefficient is their cosine.
class TopicVectors {
 public:
  explicit TopicVectors(const TopicModel& model);

  /// The nonzero cosines between `topic` and the topics of `other`.
  std::map<std::size_t, double> cosines(std::size_t topic, const TopicVectors& other) const;

 private:
  std::vector<std::vector<std::pair<std::string, double>>> by_topic_;
  std::map<std::string, std::vector<std::pair<std::size_t, double>>> by_word_;
};

/// Over all words, for topics that are already paired: sqrt(1 - coefficient) between each topic of `after`
/// and its partner in `before`.
std::vector<double> hellinger_distances(const TopicModel& before, const TopicModel& after,
                                        std::span<const std::optional<std::size_t>> partners);

/// Over all words, between a would-be topic with so many `tokens` of each word and the nearest of `topics`.
double largest_bhattacharyya(std::span<const std::int64_t> tokens, const ModelCounts& topics);

/// For each of `wanted`, the list among `topics` that shares most words with it, where earlier words count
/// more. This is no such coefficient: it pairs lists that are printed side by side, by what a reader sees.
WordLists most_overlapping(const WordLists& wanted, const WordLists& topics);

}  // namespace adlda
