#include "model/word_weights.h"

#include <cmath>
#include <numeric>

namespace adlda {
namespace {

/// Smooths p(k | w) towards p(k). Too little overrates words seen once; too much mutes rare words.
constexpr double pseudo_tokens = 1.5;
/// Keeps every weight positive, even with a single topic.
constexpr double least_divergence = 1e-4;

}  // namespace

std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics) {
  std::vector<double> shares(num_topics);
  rows([&](WordId, std::span<const TopicCount> row) {
    for (const TopicCount cell : row) shares[to_index(cell.topic)] += cell.count;
  });
  const double tokens = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= tokens;

  std::vector<float> weights;
  double weighted_tokens = 0;
  rows([&](WordId, std::span<const TopicCount> row) {
    double count = 0;
    for (const TopicCount cell : row) count += cell.count;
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
    divergence =
        std::max(least_divergence, divergence + unused_share * unused_ratio * std::log(unused_ratio));
    weights.push_back(static_cast<float>(divergence));
    weighted_tokens += divergence * count;
  });
  if (weighted_tokens > 0) {
    for (float& weight : weights) weight *= static_cast<float>(tokens / weighted_tokens);
  }
  return weights;
}

}  // namespace adlda
