#pragma once

#include <array>
#include <limits>

#include "recommend/clicks/clicks.h"
#include "recommend/text_search.h"

namespace adlda {

/// The parts of a score. docs/recommending.md defines them.
enum class Signal { text, co_clicks, like_readers, popularity, popular_text };
constexpr auto names_of(Signal /*tag*/) {
  return std::array{"text", "co_clicks", "like_readers", "popularity", "popular_text"};
}
using Signals = std::array<double, names_of(Signal{}).size()>;
constexpr std::size_t to_index(Signal signal) { return static_cast<std::size_t>(signal); }

constexpr double infinite_half_life = std::numeric_limits<double>::infinity();

/// The parameters of the score that are learned from a click log. The defaults are used if the log is too
/// small to learn from.
struct Blend {
  Signals weights{1, 1, 0.5, 0.3, 0};
  /// The half-life, in seconds, of a click's contribution to an item's popularity.
  double popular_half_life = 86'400;
  /// The half-life, in seconds, of a user's own click in that user's history.
  double own_half_life = infinite_half_life;

  bool operator==(const Blend&) const = default;
  double score(const Signals& signals) const;
  /// The weights by the signals' names, and then the two half-lives in days.
  std::vector<std::pair<std::string, double>> named() const;
};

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
