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

/// What a list is asked to be.
struct ListRules {
  std::size_t top;
  double topic_weight;
  RepeatedMatches repeats;
  std::function<bool(CandidateId candidate)> allows;
};

/// A list as it fills: no id comes twice, and no story unless the rules keep repeats.
class Shortlist {
 public:
  Shortlist(const Candidates& candidates, RepeatedMatches repeats)
      : candidates_(candidates), repeats_(repeats), stories_(candidates.profiler()) {}

  /// Takes from `sorted` until it has `size` matches, and says whether it has.
  bool fill(std::span<const ScoredCandidate> sorted, std::size_t size);

  std::vector<ScoredCandidate> matches;

 private:
  const Candidates& candidates_;
  RepeatedMatches repeats_;
  std::unordered_set<ItemId> items_;
  ListedStories stories_;
};

/// The search for one profile, with the same results as an exhaustive one. A thread may have one at a time.
class TextSearch {
 public:
  TextSearch(const Candidates& candidates, const Profile& profile, const ListRules& rules);
  TextSearch(const TextSearch&) = delete;
  TextSearch& operator=(const TextSearch&) = delete;
  ~TextSearch();

  double similarity(CandidateId candidate) const;
  /// The best first. Each of the profile's interests has some places.
  std::vector<ScoredCandidate> list() const;
  /// Simply the best.
  std::vector<ScoredCandidate> nearest(std::size_t count) const;

 private:
  /// The best candidates of one interest, or of all, from which some places of the list are filled.
  struct Pool {
    std::optional<TopicId> topic;
    std::size_t places;
    TopMatches<CandidateId> best;
    std::uint16_t least_bound = 1;
  };

  void fill(std::span<Pool> pools) const;
  void offer(CandidateId first_duplicate, double similarity, Pool& pool) const;

  const Candidates& candidates_;
  const Profile& profile_;
  const ListRules& rules_;
  std::vector<std::pair<FeatureId, double>> values_;
  std::vector<double>& by_feature_;  // The same, in the thread's own dense array.
};

/// The features with ids in [`first`, `end`) that add most to the dot product, the largest first.
std::vector<FeatureId> shared_features(std::span<const ProfileFeature> a, std::span<const ProfileFeature> b,
                                       FeatureId first, FeatureId end, std::size_t limit);

}  // namespace adlda
