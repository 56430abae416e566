#include "model/topic_similarity.h"

#include <cmath>

namespace adlda {
namespace {

constexpr std::size_t vector_words = 20;

}  // namespace

TopicVectors::TopicVectors(const TopicModel& model) : by_topic_(model.num_topics()) {
  const TopWords top = find_top_words(model, vector_words);
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    // Square roots keep one frequent shared word from making two topics look alike.
    double sum = 0;
    for (const WordId word : top[topic]) sum += model.counts.at(word, topic_at(topic));
    for (const WordId word : top[topic]) {
      const double count = model.counts.at(word, topic_at(topic));
      if (count == 0) continue;
      const auto& [spelling, value] =
          by_topic_[topic].emplace_back(model.lexicon.words[word], std::sqrt(count / sum));
      by_word_[spelling].emplace_back(topic, value);
    }
  }
}

std::map<std::size_t, double> TopicVectors::cosines(std::size_t topic, const TopicVectors& other) const {
  std::map<std::size_t, double> sums;
  for (const auto& [word, value] : by_topic_[topic]) {
    const auto found = other.by_word_.find(word);
    if (found == other.by_word_.end()) continue;
    for (const auto& [theirs, their_value] : found->second) sums[theirs] += value * their_value;
  }
  return sums;
}

}  // namespace adlda
