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

constexpr double never = std::numeric_limits<double>::infinity();

/// What is learned from a log. The defaults serve one that is too small to learn from.
struct Blend {
  Signals weights{1, 1, 0.5, 0.3, 0};
  // In seconds: of anybody's clicks in what is popular, and of a user's own in their interests.
  double popular_half_life = 86'400;
  double own_half_life = never;

  double score(const Signals& signals) const;
};

/// What speaks for each of the candidates that one user could be offered.
class Ranker {
 public:
  /// `posts` are the user's own, beside those that they have clicked. All that is given must outlive it.
  Ranker(const Candidates& candidates, const Clicks& clicks, const Blend& blend, std::optional<UserId> user,
         std::span<const AnalyzedPost> posts, const ListRules& rules);
  Ranker(const Ranker&) = delete;
  Ranker& operator=(const Ranker&) = delete;

  struct Candidate {
    CandidateId id;
    Signals signals;  // Each is scaled by the mean of its best.
  };
  const std::vector<Candidate>& pool() const { return pool_; }
  const Profile& profile() const { return profile_; }
  /// The rules, with the user's clicked items left out too.
  const ListRules& rules() const { return rules_; }

  std::vector<ScoredCandidate> list(const Blend& blend) const;
  /// The candidates of the user's own items that add most to this one's score.
  std::vector<CandidateId> because(CandidateId candidate, const Blend& blend, std::size_t limit) const;
  /// Whether popularity adds more to its score than all else.
  bool is_mainly_popular(CandidateId candidate, const Blend& blend) const;

 private:
  void read_history(double half_life, std::span<const AnalyzedPost> posts);
  std::vector<Scored<UserId>> co_clickers() const;
  std::vector<Scored<UserId>> like_readers(std::span<const ScoredCandidate> nearest,
                                           const TextSearch& search) const;
  /// The items of `readers`, by the sum of their readers' weights.
  std::vector<ScoredCandidate> votes(std::span<const Scored<UserId>> readers, double half_life,
                                     std::size_t limit) const;
  const Signals& signals_of(CandidateId candidate) const;

  const Candidates& candidates_;
  const Clicks& clicks_;
  std::optional<UserId> user_;
  std::vector<ItemId> clicked_;          // Sorted.
  std::vector<Scored<ItemId>> history_;  // The latest of them, with their weights.
  ListRules rules_;
  Profile profile_;
  std::vector<Candidate> pool_;  // By ascending candidate.
};

}  // namespace adlda
