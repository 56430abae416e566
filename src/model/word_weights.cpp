#include "model/word_weights.h"

#include <cmath>
#include <numeric>

namespace adlda {
namespace {

/// Smooths p(k | w) towards p(k). Too little overrates words seen once; too much mutes rare words.
constexpr double pseudo_tokens = 1.5;
/// Keeps every weight positive, even with a single topic.
constexpr double least_divergence = 1e-4;
/// A thread takes this many words at a time, whose results fill a cache line.
constexpr std::size_t words_in_turn = 8;

double divergence_of(std::span<const TopicCount> row, double count, std::span<const double> shares) {
  // The topics that the word lacks all have this ratio of p(k | w) to p(k).
  const double unused_ratio = pseudo_tokens / (count + pseudo_tokens);
  double unused_share = 1;
  double divergence = 0;
  for (const TopicCount cell : row) {
    const double share = shares[to_index(cell.topic)];
    if (!(share > 0)) continue;
    const double given_word = cell.count / (count + pseudo_tokens) + unused_ratio * share;
    divergence += given_word * std::log(given_word / share);
    unused_share -= share;
  }
  return std::max(least_divergence, divergence + unused_share * unused_ratio * std::log(unused_ratio));
}

}  // namespace

std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics, Workers workers) {
  std::vector<double> shares(num_topics);
  std::vector<double> counts;
  rows([&](WordId, std::span<const TopicCount> row) {
    double count = 0;
    for (const TopicCount cell : row) {
      shares[to_index(cell.topic)] += cell.count;
      count += cell.count;
    }
    counts.push_back(count);
  });
  const double tokens = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= tokens;

  // The bits of each divergence. Only one rank's are not 0, so the sum is exact.
  std::vector<std::int64_t> bits(counts.size());
  for_each_part(workers, [&](Part part, std::size_t) {
    rows([&](WordId word, std::span<const TopicCount> row) {
      const std::size_t index = to_index(word);
      if (part.takes(index / words_in_turn))
        bits[index] = std::bit_cast<std::int64_t>(divergence_of(row, counts[index], shares));
    });
  });
  workers.ranks.allreduce_sum(bits);

  std::vector<float> weights;
  double weighted_tokens = 0;
  for (std::size_t word = 0; word < counts.size(); ++word) {
    const auto divergence = std::bit_cast<double>(bits[word]);
    weights.push_back(static_cast<float>(divergence));
    weighted_tokens += divergence * counts[word];
  }
  if (weighted_tokens > 0) {
    for (float& weight : weights) weight *= static_cast<float>(tokens / weighted_tokens);
  }
  return weights;
}

std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics) {
  SingleProcess alone;
  ThreadPool thread(1);
  return informativeness_weights(rows, num_topics, {alone, thread});
}

}  // namespace adlda
