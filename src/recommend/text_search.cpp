#include "recommend/text_search.h"

namespace adlda {
namespace {

/// A pool holds this many candidates for each place that it must fill. If too many of them turn out to be
/// repeats, the search runs again with pools that are larger by the same factor.
constexpr std::size_t pool_factor = 6;

std::vector<double>& zeros_of_thread(std::size_t size) {
  thread_local std::vector<double> zeros;
  zeros.resize(std::max(zeros.size(), size));
  return zeros;
}

}  // namespace

TextSearch::TextSearch(const Candidates& candidates, const Profile& profile, const ListRules& rules)
    : candidates_(candidates),
      profile_(profile),
      rules_(rules),
      by_feature_(zeros_of_thread(candidates.profiler().num_features())) {
  for (const ProfileFeature feature : profile.features) {
    const double weight =
        candidates.profiler().is_topic(feature.id) ? rules.topic_weight : 1 - rules.topic_weight;
    if (weight > 0) values_.emplace_back(FeatureId{feature.id}, weight * feature.value());
  }
  for (const auto& [feature, value] : values_) by_feature_[to_index(feature)] = value;
}

TextSearch::~TextSearch() {
  for (const auto& [feature, value] : values_) by_feature_[to_index(feature)] = 0;
}

double TextSearch::similarity(CandidateId candidate) const {
  const double* const values = by_feature_.data();
  double sum = 0;
  for (const ProfileFeature feature : candidates_[candidate])
    sum += feature.value() * values[to_index(feature.id)];
  return sum;
}

void TextSearch::offer(CandidateId first_duplicate, double similarity, Pool& pool) const {
  for (CandidateId duplicate = first_duplicate; duplicate != no_candidate;
       duplicate = candidates_.duplicates().next(duplicate)) {
    const ScoredCandidate scored{duplicate, similarity * candidates_.freshness(duplicate)};
    if (!pool.best.wants(scored)) return;
    if (!candidates_.is_live(duplicate) || !rules_.allows(duplicate)) continue;
    pool.best.add(scored);
    if (rules_.repeats == RepeatedMatches::drop) return;
  }
}

void TextSearch::fill(std::span<Pool> pools) const {
  BoundIndex::Scan scan(candidates_.bounds(), values_);
  const auto consider = [&](CandidateId candidate, std::uint16_t bound) {
    double exact = -1;
    std::uint16_t min_bound = UINT16_MAX;
    for (Pool& pool : pools) {
      if (bound >= pool.min_bound && (!pool.topic || pool.topic == candidates_.main_topic(candidate))) {
        if (exact < 0) exact = similarity(candidate);
        if (exact > 0) offer(candidate, exact, pool);
        pool.min_bound = scan.bound_for(pool.best.min_score());
      }
      min_bound = std::min(min_bound, pool.min_bound);
    }
    return min_bound;
  };
  alignas(64) BoundIndex::Bounds bounds{};
  const std::size_t num_bounded = candidates_.bounds().size();
  for (std::size_t first = 0; first < num_bounded; first += BoundIndex::block_size)
    scan.visit(first, bounds, consider);
  for (auto newer = id_at<CandidateId>(num_bounded); newer < candidates_.end_id(); ++newer) {
    if (candidates_.duplicates().is_first(newer)) consider(newer, UINT16_MAX);
  }
}

std::vector<TextSearch::Pool> TextSearch::filled_pools(std::size_t oversampling, std::size_t size) const {
  std::vector<Pool> pools;
  for (const auto& [topic, fraction] : profile_.interests) {
    if (const std::size_t places = reserved_places(fraction, rules_.top);
        places > 0 && rules_.topic_weight > 0)
      pools.push_back(
          {.topic = topic, .places = places, .best = TopMatches<CandidateId>(oversampling * places)});
  }
  pools.push_back({.topic = std::nullopt, .places = rules_.top, .best = TopMatches<CandidateId>(size)});
  if (!values_.empty()) fill(pools);
  return pools;
}

std::vector<CandidateId> TextSearch::nearest(std::size_t count) const {
  std::vector<CandidateId> found;
  for (const Pool& pool : filled_pools(pool_factor, count))
    std::ranges::copy(pool.best.sorted_ids(), std::back_inserter(found));
  return found;
}

// The interests' pools fill their reserved places first. The last pool, which draws on all candidates, fills
// the rest of the list.
std::vector<ScoredCandidate> TextSearch::list() const {
  for (std::size_t oversampling = pool_factor;; oversampling *= pool_factor) {
    Shortlist list(candidates_, rules_);
    const auto is_large_enough = [&](const Pool& pool) {
      return list.fill(pool.best.sorted(), pool.topic ? list.size() + pool.places : rules_.top) ||
             !pool.best.is_full();
    };
    if (std::ranges::all_of(filled_pools(oversampling, oversampling * rules_.top), is_large_enough))
      return std::move(list).sorted();
  }
}

std::vector<Scored<FeatureId>> shared_features(std::span<const ProfileFeature> a,
                                               std::span<const ProfileFeature> b) {
  std::vector<Scored<FeatureId>> parts;
  for (const ProfileFeature feature : b) {
    const auto same =
        std::ranges::partition_point(a, [&](ProfileFeature other) { return other.id < feature.id; });
    if (same != a.end() && same->id == feature.id)
      parts.push_back({feature.id, same->value() * feature.value()});
  }
  return parts;
}

}  // namespace adlda
