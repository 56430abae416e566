#include "gibbs/init/split_merge.h"

#include <cmath>
#include <numeric>

#include "gibbs/init/pairing.h"
#include "gibbs/init/topic_groups.h"

namespace adlda {
namespace {

/// Returns the topics that remain after the merges, sorted so that the one that gains most from a split comes
/// first. `merged_into[k]` is the topic that k is merged into, or k itself if it remains.
std::vector<std::size_t> topics_by_split_gain(std::span<const std::size_t> merged_into,
                                              std::span<const std::int64_t> gains) {
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < merged_into.size(); ++k) {
    if (merged_into[k] == k) order.push_back(k);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return gains[k]; });
  return order;
}

/// Returns alpha for the topics after the move. Each old topic's alpha is divided between its two halves in
/// proportion to the documents that go to each, with add-one smoothing so that neither half gets 0.
std::vector<double> redistribute_alpha(std::span<const double> alpha,
                                       std::span<const TopicGroups::Halves> halves,
                                       std::span<const std::int64_t> sizes,
                                       std::span<const std::int64_t> second_sizes) {
  std::vector<double> moved(alpha.size());
  for (std::size_t k = 0; k < alpha.size(); ++k) {
    const double share = static_cast<double>(second_sizes[k] + 1) / static_cast<double>(sizes[k] + 2);
    moved[to_index(halves[k][0])] += alpha[k] * (1 - share);
    moved[to_index(halves[k][1])] += alpha[k] * share;
  }
  return moved;
}

}  // namespace

void split_merge_topics(Chain& chain, std::span<const Documents> documents, const Sharding& sharding,
                        double merge_fraction, double beta, std::vector<double>* alpha, std::uint64_t seed,
                        Workers workers) {
  const Tiling tiling = chain.counts().tiling;
  const LeaveOneOut likelihood(beta, tiling.num_words);
  TopicGroups groups(chain, documents, sharding, workers);
  const auto wanted =
      static_cast<std::size_t>(std::ceil(merge_fraction * static_cast<double>(tiling.num_topics)));
  const std::vector<std::int64_t> sizes = groups.sizes();
  const std::vector<TopicPair> pairs = cheapest_pairs(chain.counts(), sizes, likelihood, wanted, workers);
  std::vector<std::size_t> merged_into(tiling.num_topics);
  std::iota(merged_into.begin(), merged_into.end(), 0);
  std::vector<std::size_t> second_halves = merged_into;
  for (const TopicPair& pair : pairs) merged_into[pair.second] = pair.first;

  const std::vector<std::size_t> best =
      topics_by_split_gain(merged_into, groups.split(merged_into, likelihood, seed));
  // Each merge frees one topic number, which goes to the second half of one of the best splits. Every other
  // topic keeps its own number for both halves, and so is not split.
  for (std::size_t i = 0; i < pairs.size(); ++i) second_halves[best[i]] = pairs[i].second;
  std::vector<TopicGroups::Halves> halves(merged_into.size());
  for (std::size_t k = 0; k < merged_into.size(); ++k)
    halves[k] = {topic_at(merged_into[k]), topic_at(second_halves[merged_into[k]])};
  if (alpha != nullptr)
    *alpha = redistribute_alpha(*alpha, halves, sizes, groups.sizes(/*only_second=*/true));
  groups.move_to(halves);
}

}  // namespace adlda
