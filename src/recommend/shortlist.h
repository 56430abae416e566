#pragma once

#include <functional>
#include <unordered_set>
#include <vector>

#include "base/choices.h"
#include "recommend/candidates.h"
#include "recommend/listed_stories.h"
#include "recommend/top_matches.h"

namespace adlda {

using ScoredCandidate = Scored<CandidateId>;

/// The settings for one list: its length, the weight of topics against words, whether it may repeat a story,
/// and which candidates it may contain.
struct ListRules {
  std::size_t top;
  double topic_weight;
  RepeatedMatches repeats;
  std::function<bool(CandidateId candidate)> allows;
  /// The vectors of posts that the user knows already. A near-copy of one counts as a repeat.
  std::vector<std::span<const ProfileFeature>> seen{};
};

/// The places of a list of `top` that are kept for an interest which has this fraction of a user's posts.
std::size_t reserved_places(double fraction, std::size_t top);

/// A list of matches that is being filled. It never takes an item twice, nor a story twice unless repeats are
/// to be kept.
class Shortlist {
 public:
  Shortlist(const Candidates& candidates, const ListRules& rules);

  /// Appends candidates from `sorted` until the list has `size` matches. Returns false if `sorted` ran out
  /// first.
  bool fill(std::span<const ScoredCandidate> sorted, std::size_t size);

  std::size_t size() const { return matches_.size(); }
  /// The best first.
  std::vector<ScoredCandidate> sorted() &&;

 private:
  const Candidates& candidates_;
  RepeatedMatches repeats_;
  std::vector<ScoredCandidate> matches_;
  std::unordered_set<ItemId> items_;
  ListedStories stories_;
};

}  // namespace adlda
