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

std::vector<double> hellinger_distances(const TopicModel& before, const TopicModel& after,
                                        std::span<const std::optional<std::size_t>> partners) {
  std::vector<double> sums(after.num_topics());
  after.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    const auto same = before.lexicon.words.find(after.lexicon.words[word]);
    for (const TopicCount& cell : row) {
      if (const auto old = partners[to_index(cell.topic)]; old && same)
        sums[to_index(cell.topic)] += std::sqrt(cell.count * before.counts.at(*same, topic_at(*old)));
    }
  });
  for (std::size_t k = 0; k < sums.size(); ++k) {
    const double earlier = partners[k] ? before.counts.topic_totals()[*partners[k]] : 0;
    const double later = after.counts.topic_totals()[k];
    const double coefficient = earlier * later > 0 ? sums[k] / std::sqrt(earlier * later)
                               : earlier == later  ? 1
                                                   : 0;
    sums[k] = coefficient > 1 - 1e-12 ? 0 : std::sqrt(1 - coefficient);
  }
  return sums;
}

double largest_bhattacharyya(std::span<const std::int64_t> tokens, const ModelCounts& topics) {
  const double total = std::accumulate(tokens.begin(), tokens.end(), 0.0);
  std::vector<double> sums(topics.num_topics());
  topics.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    const double share = static_cast<double>(tokens[to_index(word)]) / total;
    for (const TopicCount& cell : row)
      sums[to_index(cell.topic)] +=
          std::sqrt(share * cell.count / topics.topic_totals()[to_index(cell.topic)]);
  });
  return std::ranges::max(sums);
}

WordLists most_overlapping(const WordLists& wanted, const WordLists& topics) {
  WordLists found;
  for (const std::vector<std::string>& words : wanted) {
    found.push_back(*std::ranges::max_element(topics, {}, [&](const std::vector<std::string>& topic) {
      std::size_t overlap = 0;
      for (std::size_t i = 0; i < words.size(); ++i)
        overlap += (2 * words.size() - i) * static_cast<std::size_t>(std::ranges::count(topic, words[i]));
      return overlap;
    }));
  }
  return found;
}

}  // namespace adlda
