#include "gibbs/init/split_merge.h"

#include <cmath>
#include <numeric>

#include "gibbs/init/pairing.h"
#include "gibbs/init/topic_groups.h"

namespace adlda {
namespace {

/// The topics that are left after the merges in `pools`, by descending gain from a split.
std::vector<std::size_t> by_gain(std::span<const std::size_t> pools, std::span<const std::int64_t> gains) {
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < pools.size(); ++k) {
    if (pools[k] == k) order.push_back(k);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return gains[k]; });
  return order;
}

/// Divides each topic's alpha as its documents are divided, smoothed so that neither half gets 0.
std::vector<double> moved_alpha(std::span<const double> alpha, std::span<const TopicGroups::Halves> halves,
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
                        double joined_share, double beta, std::vector<double>* alpha, std::uint64_t seed,
                        Workers workers) {
  const Tiling tiling = chain.counts().tiling;
  const LeaveOneOut measure(beta, tiling.num_words);
  TopicGroups groups(chain, documents, sharding, workers);
  const auto wanted =
      static_cast<std::size_t>(std::ceil(joined_share * static_cast<double>(tiling.num_topics)));
  const std::vector<std::int64_t> sizes = groups.sizes();
  const std::vector<TopicPair> pairs = cheapest_pairs(chain.counts(), sizes, measure, wanted, workers);
  std::vector<std::size_t> pools(tiling.num_topics);
  std::iota(pools.begin(), pools.end(), 0);
  std::vector<std::size_t> second_halves = pools;
  for (const TopicPair& pair : pairs) pools[pair.second] = pair.first;

  const std::vector<std::size_t> best = by_gain(pools, groups.split(pools, measure, seed));
  for (std::size_t i = 0; i < pairs.size(); ++i) second_halves[best[i]] = pairs[i].second;
  std::vector<TopicGroups::Halves> halves(pools.size());
  for (std::size_t k = 0; k < pools.size(); ++k)
    halves[k] = {topic_at(pools[k]), topic_at(second_halves[pools[k]])};
  if (alpha != nullptr) *alpha = moved_alpha(*alpha, halves, sizes, groups.sizes(/*only_second=*/true));
  groups.move_to(halves);
}

}  // namespace adlda
