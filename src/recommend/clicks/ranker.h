#pragma once

#include "recommend/clicks/blend.h"
#include "recommend/clicks/clicks.h"
#include "recommend/text_search.h"

namespace adlda {

/// Ranks candidates for one user in two stages. The constructor retrieves a pool of candidates and computes
/// the signals of each. `list` then scores the pool with a blend, so several blends can be tried on one pool.
class Ranker {
 public:
  /// `posts` are the user's own posts, which join the clicked ones in the profile. `candidates`, `clicks` and
  /// `rules` must outlive the ranker.
  Ranker(const Candidates& candidates, const Clicks& clicks, const Blend& blend, std::optional<UserId> user,
         std::span<const AnalyzedPost> posts, const ListRules& rules);
  Ranker(const Ranker&) = delete;
  Ranker& operator=(const Ranker&) = delete;

  struct Candidate {
    CandidateId id;
    Signals signals;  // Each signal is divided by the mean of its largest values in the pool.
  };
  const std::vector<Candidate>& pool() const { return pool_; }
  const Profile& profile() const { return profile_; }
  /// The rules that were given, extended to exclude the items that the user has clicked.
  const ListRules& rules() const { return rules_; }

  std::vector<ScoredCandidate> list(const Blend& blend) const;
  /// Explains a recommendation: returns up to `limit` of the user's clicked items that contribute most to the
  /// score of `candidate`.
  std::vector<CandidateId> because(CandidateId candidate, const Blend& blend, std::size_t limit) const;
  /// Whether popularity adds more to the candidate's score than all other signals together.
  bool is_mainly_popular(CandidateId candidate, const Blend& blend) const;

 private:
  void read_history(double half_life, std::span<const AnalyzedPost> posts);
  std::vector<Scored<UserId>> co_clickers() const;
  std::vector<Scored<UserId>> like_readers(std::span<const ScoredCandidate> nearest,
                                           const TextSearch& search) const;
  /// Lets each reader vote for their latest items, with the reader's weight decayed by the age of the click.
  /// Returns the `limit` allowed candidates with the largest sums.
  std::vector<ScoredCandidate> votes(std::span<const Scored<UserId>> readers, double half_life,
                                     std::size_t limit) const;
  const Signals& signals_of(CandidateId candidate) const;

  const Candidates& candidates_;
  const Clicks& clicks_;
  std::optional<UserId> user_;
  std::vector<ItemId> clicked_;  // All items that the user has clicked, sorted by id.
  /// The items that the user clicked most recently, each with a weight that decays with age.
  std::vector<Scored<ItemId>> history_;
  ListRules rules_;
  Profile profile_;
  std::vector<Candidate> pool_;  // Sorted by id.
};

}  // namespace adlda
