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
};

/// A list of matches that is being filled. It never takes an item twice, nor a story twice unless repeats are
/// to be kept.
class Shortlist {
 public:
  Shortlist(const Candidates& candidates, RepeatedMatches repeats)
      : candidates_(candidates), repeats_(repeats), stories_(candidates.profiler()) {}

  /// Appends candidates from `sorted` until the list has `size` matches. Returns false if `sorted` ran out
  /// first.
  bool fill(std::span<const ScoredCandidate> sorted, std::size_t size);

  std::vector<ScoredCandidate> matches;

 private:
  const Candidates& candidates_;
  RepeatedMatches repeats_;
  std::unordered_set<ItemId> items_;
  ListedStories stories_;
};

/// Finds the candidates whose text is most similar to one profile. The results are those of an exhaustive
/// search. A thread may have only one TextSearch at a time, because they would share a thread-local array.
class TextSearch {
 public:
  TextSearch(const Candidates& candidates, const Profile& profile, const ListRules& rules);
  TextSearch(const TextSearch&) = delete;
  TextSearch& operator=(const TextSearch&) = delete;
  ~TextSearch();

  double similarity(CandidateId candidate) const;
  /// Returns the recommended list, best first. Some of its places are reserved for each of the profile's
  /// interests.
  std::vector<ScoredCandidate> list() const;
  /// Returns the `count` best candidates, without reserving places for interests or checking for repeated
  /// stories.
  std::vector<ScoredCandidate> nearest(std::size_t count) const;

 private:
  /// The best candidates whose main topic is `topic`, or the best of all if there is no topic. They compete
  /// for `places` places in the list.
  struct Pool {
    std::optional<TopicId> topic;
    std::size_t places;
    TopMatches<CandidateId> best;
    std::uint16_t min_bound = 1;
  };

  void fill(std::span<Pool> pools) const;
  void offer(CandidateId first_duplicate, double similarity, Pool& pool) const;

  const Candidates& candidates_;
  const Profile& profile_;
  const ListRules& rules_;
  std::vector<std::pair<FeatureId, double>> values_;
  /// The same values as `values_`, in a dense thread-local array that the destructor sets back to 0.
  std::vector<double>& by_feature_;
};

/// The features that both vectors have, each with what it adds to their dot product.
std::vector<Scored<FeatureId>> shared_features(std::span<const ProfileFeature> a,
                                               std::span<const ProfileFeature> b);

}  // namespace adlda
