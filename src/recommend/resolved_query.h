#pragma once

#include "recommend/clicks/clicks.h"
#include "recommend/shortlist.h"

namespace adlda {

/// What a list is asked for.
struct ListQuery {
  std::string_view id{};  // It joins the query to the clicks of that user, if there is one.
  /// Whether it is known to be for a person, as opposed to a text such as an advertisement.
  bool is_person = false;
  std::span<const AnalyzedPost> posts{};  // The text, or the person's own posts.
  std::span<const ItemId> own_items{};  // The candidates that those posts are known to be, or to be part of.
};

/// A query joined to its user's clicks. It knows what the user is interested in, and what they must not be
/// offered: themselves, their own posts, what they have clicked, and copies of those.
class ResolvedQuery {
 public:
  /// The arguments must outlive it. `own_half_life` is that of a Blend.
  ResolvedQuery(const Candidates& all_candidates, const Clicks& all_clicks, std::optional<UserId> user,
                const ListQuery& query, double own_half_life, const ListRules& rules);
  ResolvedQuery(const ResolvedQuery&) = delete;
  ResolvedQuery& operator=(const ResolvedQuery&) = delete;

  std::optional<UserId> user() const { return user_; }
  bool has_clicks() const { return !history_.empty(); }
  /// Up to `limit` of the items that the user clicked last, each with its weight, the latest last.
  std::span<const Scored<ItemId>> history(std::size_t limit) const {
    return std::span(history_).last(std::min(limit, history_.size()));
  }
  /// The clicked items that count in the profile.
  std::span<const Scored<ItemId>> profiled_history() const;
  /// That of the query's posts and the latest clicked ones.
  const Profile& profile() const { return profile_; }
  /// The rules that were given, extended to exclude what the user must not be offered.
  const ListRules& rules() const { return rules_; }

  const Candidates& candidates;
  const Clicks& clicks;

 private:
  void read_history(double half_life);
  void make_profile(std::span<const AnalyzedPost> own_posts);
  void exclude_with_copies(std::span<const ItemId> items);
  void exclude_person(std::string_view id);
  bool is_excluded(CandidateId candidate) const;

  std::optional<UserId> user_;
  std::vector<Scored<ItemId>> history_;
  Profile profile_;
  ListRules rules_;

  std::optional<std::uint32_t> owner_;
  // These two are sorted.
  std::vector<ItemId> excluded_items_;
  std::vector<DuplicateChains::Chain> excluded_chains_;
};

}  // namespace adlda
