#include "recommend/shortlist.h"

namespace adlda {

std::size_t reserved_places(double fraction, std::size_t top) {
  // Less than its full share is kept for each interest, so that the best matches of all have room too.
  constexpr double reserved_share = 0.7;
  return static_cast<std::size_t>(reserved_share * fraction * static_cast<double>(top));
}

Shortlist::Shortlist(const Candidates& candidates, const ListRules& rules)
    : candidates_(candidates), repeats_(rules.repeats), stories_(candidates.profiler()) {
  if (repeats_ == RepeatedMatches::keep) return;
  for (const std::span<const ProfileFeature> vector : rules.seen) stories_.add_seen(vector);
}

bool Shortlist::fill(std::span<const ScoredCandidate> sorted, std::size_t size) {
  for (const ScoredCandidate& scored : sorted) {
    if (matches_.size() >= size) break;
    if (items_.contains(candidates_.item_of(scored.id))) continue;
    if (repeats_ == RepeatedMatches::drop && !stories_.add_if_new(candidates_[scored.id])) continue;
    items_.insert(candidates_.item_of(scored.id));
    matches_.push_back(scored);
  }
  return matches_.size() >= size;
}

std::vector<ScoredCandidate> Shortlist::sorted() && {
  std::ranges::sort(matches_, &ScoredCandidate::is_better_than);
  return std::move(matches_);
}

}  // namespace adlda
