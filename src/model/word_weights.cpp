#include "model/word_weights.h"

#include <cmath>
#include <numeric>

namespace adlda {
namespace {

/// Smooths p(k | w) towards p(k). Too little overrates words seen once; too much mutes rare words.
constexpr double pseudo_tokens = 1.5;
/// Keeps every weight positive, even with a single topic.
constexpr double least_divergence = 1e-4;

double divergence_of(std::span<const TopicCount> row, double count, std::span<const double> shares) {
  // The topics that the word lacks all have this ratio of p(k | w) to p(k).
  const double unused_ratio = pseudo_tokens / (count + pseudo_tokens);
  double unused_share = 1;
  double divergence = 0;
  for (const TopicCount& cell : row) {
    const double share = shares[to_index(cell.topic)];
    if (!(share > 0)) continue;
    const double given_word = cell.count / (count + pseudo_tokens) + unused_ratio * share;
    divergence += given_word * std::log(given_word / share);
    unused_share -= share;
  }
  return std::max(least_divergence, divergence + unused_share * unused_ratio * std::log(unused_ratio));
}

}  // namespace

WordTest words_of(Part part) {
  constexpr std::size_t words_in_turn = 8;  // So that threads seldom write to one cache line.
  return [part](WordId word) { return part.takes(to_index(word) / words_in_turn); };
}

std::vector<float> informativeness_weights(const RowsOf& rows_of, std::size_t num_words,
                                           std::vector<double> totals, Workers workers) {
  const double tokens = std::accumulate(totals.begin(), totals.end(), 0.0);
  std::vector<double> shares = std::move(totals);
  for (double& share : shares) share /= tokens;

  // The bits of each word's divergence and count. Only one rank's are not 0, so the sum is exact.
  std::vector<std::int64_t> bits(2 * num_words);
  const RowVisitor measure = [&](WordId word, std::span<const TopicCount> row) {
    double count = 0;
    for (const TopicCount& cell : row) count += cell.count;
    bits[2 * to_index(word)] = std::bit_cast<std::int64_t>(divergence_of(row, count, shares));
    bits[2 * to_index(word) + 1] = std::bit_cast<std::int64_t>(count);
  };
  for_each_part(workers, [&](Part part, std::size_t) { rows_of(words_of(part))(measure); });
  workers.ranks.allreduce_sum(bits);

  std::vector<float> weights;
  double weighted_tokens = 0;
  for (std::size_t word = 0; word < num_words; ++word) {
    const auto divergence = std::bit_cast<double>(bits[2 * word]);
    weights.push_back(static_cast<float>(divergence));
    weighted_tokens += divergence * std::bit_cast<double>(bits[2 * word + 1]);
  }
  if (weighted_tokens > 0) {
    for (float& weight : weights) weight *= static_cast<float>(tokens / weighted_tokens);
  }
  return weights;
}

std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics,
                                           std::optional<Workers> workers) {
  std::vector<double> totals(num_topics);
  std::size_t num_words = 0;
  rows([&](WordId, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) totals[to_index(cell.topic)] += cell.count;
    ++num_words;
  });
  const RowsOf rows_of = [&](const WordTest& wanted) {
    return [&rows, wanted](const RowVisitor& visit) {
      rows([&](WordId word, std::span<const TopicCount> row) {
        if (wanted(word)) visit(word, row);
      });
    };
  };
  SingleProcess alone;
  ThreadPool thread(1);
  return informativeness_weights(rows_of, num_words, std::move(totals),
                                 workers.value_or(Workers{alone, thread}));
}

}  // namespace adlda
