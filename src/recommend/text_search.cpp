#include "recommend/text_search.h"

#include <unordered_set>
#include "recommend/listed_stories.h"

namespace adlda {
namespace {

/// An interest with a fraction p of the posts gets this times p of the list's places.
constexpr double reserved_part = 0.7;
/// A pool holds this many matches per place. If too many are repeats, the search reruns with this times more.
constexpr std::size_t pool_factor = 6;

}  // namespace

void TextSearch::offer(std::size_t first_duplicate, double similarity, Pool& pool,
                       const TextQuery& query) const {
  for (std::size_t duplicate = first_duplicate; duplicate != DuplicateChains::none;
       duplicate = candidates_.duplicates().next(duplicate)) {
    const Match match{duplicate, similarity * candidates_.freshness(duplicate)};
    if (!pool.best.wants(match)) return;
    if (!query.allows(duplicate)) continue;
    pool.best.add(match);
    if (query.repeats == RepeatedMatches::drop) return;
  }
}

void TextSearch::fill(std::vector<Pool>& pools, const TextQuery& query) {
  std::vector<std::pair<std::size_t, double>> values;
  for (const Feature feature : query.profile.features) {
    const double weight = feature.id < profiler_.num_topics() ? query.topic_weight : 1 - query.topic_weight;
    if (weight > 0)
      values.emplace_back(std::size_t{feature.id}, values_[feature.id] = weight * feature.value());
  }
  BoundIndex::Scan scan(candidates_.bounds(), values);
  alignas(64) BoundIndex::Bounds bounds{};
  for (std::size_t first = 0; first < candidates_.size(); first += BoundIndex::block_size) {
    scan.visit(first, bounds, [&](std::size_t candidate, std::uint16_t bound) {
      double similarity = 0;
      std::uint16_t least_bound = UINT16_MAX;
      for (Pool& pool : pools) {
        if (bound >= pool.least_bound && (!pool.topic || pool.topic == candidates_.main_topic(candidate))) {
          if (similarity == 0) {
            for (const Feature feature : candidates_[candidate])
              similarity += feature.value() * values_[feature.id];
          }
          offer(candidate, similarity, pool, query);
          pool.least_bound = scan.bound_for(pool.best.least_score());
        }
        least_bound = std::min(least_bound, pool.least_bound);
      }
      return least_bound;
    });
  }
  for (const auto& [feature, value] : values) values_[feature] = 0;
}

/// Returns the list, or nothing if a pool was too small. The interests' pools fill their places first, and
/// the last pool, which is over all candidates, fills the rest.
std::optional<std::vector<Match>> TextSearch::choose(std::span<const Pool> pools,
                                                     const TextQuery& query) const {
  std::vector<Match> chosen;
  std::unordered_set<std::string_view> ids;
  ListedStories listed(profiler_);
  for (const Pool& pool : pools) {
    const std::size_t wanted = pool.topic ? chosen.size() + pool.places : query.top;
    for (const Match& match : pool.best.sorted()) {
      if (chosen.size() == wanted) break;
      const std::span<const Feature> features = candidates_[match.index];
      const auto words = std::ranges::partition_point(
          features, [&](Feature feature) { return feature.id < profiler_.num_topics(); });
      if (ids.contains(candidates_.id(match.index))) continue;
      if (query.repeats == RepeatedMatches::drop && !listed.add_if_new({words, features.end()})) continue;
      ids.insert(candidates_.id(match.index));
      chosen.push_back(match);
    }
    if (chosen.size() < wanted && pool.best.is_full()) return std::nullopt;
  }
  std::ranges::sort(chosen, &Match::is_better_than);
  return chosen;
}

std::vector<Match> TextSearch::top(const TextQuery& query) {
  for (std::size_t room = pool_factor;; room *= pool_factor) {
    std::vector<Pool> pools;
    for (const auto& [topic, part] : query.profile.interests) {
      const auto places = static_cast<std::size_t>(reserved_part * part * static_cast<double>(query.top));
      if (places > 0 && query.topic_weight > 0) pools.push_back({topic, places, TopMatches(room * places)});
    }
    pools.push_back({std::nullopt, query.top, TopMatches(room * query.top)});
    fill(pools, query);
    if (auto chosen = choose(pools, query)) return std::move(*chosen);
  }
}

std::vector<std::size_t> shared_features(std::span<const Feature> a, std::span<const Feature> b,
                                         std::size_t first, std::size_t end, std::size_t limit) {
  TopMatches parts(limit);
  for (const Feature feature : b) {
    if (feature.id < first || feature.id >= end) continue;
    const auto same = std::ranges::partition_point(a, [&](Feature other) { return other.id < feature.id; });
    if (same != a.end() && same->id == feature.id) parts.add({feature.id, same->value() * feature.value()});
  }
  return parts.sorted_indices();
}

}  // namespace adlda
