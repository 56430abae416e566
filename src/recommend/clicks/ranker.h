#pragma once

#include "recommend/clicks/blend.h"
#include "recommend/resolved_query.h"

namespace adlda {

/// Ranks candidates for one user in two stages. The constructor retrieves a pool of candidates and computes
/// the signals of each. `list` then scores the pool with a blend, so several blends can be tried on one pool.
class Ranker {
 public:
  /// `query` must outlive the ranker. `popular_half_life` is that by which the clicks were refreshed.
  Ranker(const ResolvedQuery& query, double popular_half_life);

  struct Candidate {
    CandidateId id;
    Signals signals;  // Each signal is divided by the mean of its largest values in the pool.
  };
  const std::vector<Candidate>& pool() const { return pool_; }

  std::vector<ScoredCandidate> list(const Blend& blend) const;
  /// Explains a recommendation: returns up to `limit` of the user's clicked items that contribute most to the
  /// score of `candidate`.
  std::vector<CandidateId> because(CandidateId candidate, const Blend& blend, std::size_t limit) const;
  /// Whether popularity adds more to the candidate's score than all other signals together.
  bool is_mainly_popular(CandidateId candidate, const Blend& blend) const {
    return share_of({Signal::popularity}, candidate, blend) > 0.5;
  }

 private:
  /// The fraction of the candidate's score that comes from these signals.
  double share_of(std::initializer_list<Signal> signals, CandidateId candidate, const Blend& blend) const;
  /// For each item of the profiled history, its weight times the number of the candidate's readers who
  /// clicked it.
  std::vector<double> read_together_with(CandidateId candidate) const;

  const ResolvedQuery& query_;
  std::vector<Candidate> pool_;  // Sorted by id.
};

}  // namespace adlda
