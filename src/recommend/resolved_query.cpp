#include "recommend/resolved_query.h"

#include "base/plain_id.h"
#include "base/strings.h"

namespace adlda {
namespace {

/// So many of a user's latest clicks make up the profile, and so many of those and of the user's own posts
/// are compared with each match to find near-copies. Exact copies are found among all.
constexpr std::size_t max_profiled_items = 50;
/// A click that has faded below this weight changes too little to be worth following.
constexpr double min_history_weight = 0.01;

}  // namespace

ResolvedQuery::ResolvedQuery(const Candidates& all_candidates, const Clicks& all_clicks,
                             std::optional<UserId> user, const ListQuery& query, double own_half_life,
                             const ListRules& rules)
    : candidates(all_candidates), clicks(all_clicks), user_(user), rules_(rules) {
  if (user) {
    read_history(own_half_life);
    std::vector<ItemId> clicked;
    for (const auto link : clicks.of_user(*user)) clicked.push_back(link.other);
    exclude_with_copies(clicked);
  }
  make_profile(query.posts);
  if (query.is_person || has_clicks()) {
    exclude_with_copies(query.own_items);
    exclude_person(query.id);
  } else {  // Whoever seeks the posts that are like a given one wants its copies too.
    std::ranges::copy(query.own_items, std::back_inserter(excluded_items_));
  }
  std::ranges::sort(excluded_items_);
  std::ranges::sort(excluded_chains_);
  rules_.allows = [this, &rules](CandidateId candidate) {
    return !is_excluded(candidate) && rules.allows(candidate);
  };
}

std::span<const Scored<ItemId>> ResolvedQuery::profiled_history() const {
  return history(max_profiled_items);
}

// Clicks that have the same time, or none, do not count as later than each other.
void ResolvedQuery::read_history(double half_life) {
  const Clicks::Links<ItemId> links = clicks.of_user(*user_);
  double weight = 1;
  for (std::size_t num_later = 0; num_later < links.size(); ++num_later) {
    const std::size_t at = links.size() - 1 - num_later;
    if (num_later > 0 && links[at].time != links[at + 1].time)
      weight = std::exp2(-static_cast<double>(num_later) / half_life);
    if (weight < min_history_weight) break;
    history_.push_back({links[at].other, weight});
  }
  std::ranges::reverse(history_);
}

void ResolvedQuery::make_profile(std::span<const AnalyzedPost> own_posts) {
  if (!has_clicks()) {
    profile_ = candidates.profiler().profile(own_posts, Profiler::Side::query);
    return;
  }
  std::vector<AnalyzedPost> posts(own_posts.begin(), own_posts.end());
  std::vector<double> weights(posts.size(), 1);
  for (const auto [item, weight] : profiled_history()) {
    std::ranges::move(candidates.posts(candidates.of_item(item)), std::back_inserter(posts));
    weights.resize(posts.size(), weight);
  }
  profile_ = candidates.profiler().profile(std::move(posts), std::move(weights), Profiler::Side::query);
}

void ResolvedQuery::exclude_with_copies(std::span<const ItemId> items) {
  for (const ItemId item : items) {
    excluded_items_.push_back(item);
    // Posts without words, such as photographs, have equal vectors but are no copies.
    if (const CandidateId known = candidates.of_item(item); !candidates[known].empty())
      excluded_chains_.push_back(candidates.duplicates().chain_of(known));
  }
  for (const ItemId item : items.last(std::min(items.size(), max_profiled_items)))
    rules_.seen.push_back(candidates[candidates.of_item(item)]);
}

void ResolvedQuery::exclude_person(std::string_view id) {
  if (id.empty()) return;
  owner_ = Candidates::owner_named(id);
  // Users and posts are often numbered apart, so a post that has the user's number is not the user.
  const std::string plain = plain_id(id);
  if (const auto same = candidates.find(Digest(plain)); same && !std::ranges::all_of(plain, is_digit))
    excluded_items_.push_back(*same);
}

bool ResolvedQuery::is_excluded(CandidateId candidate) const {
  return candidates.owner(candidate) == owner_ ||
         std::ranges::binary_search(excluded_items_, candidates.item_of(candidate)) ||
         std::ranges::binary_search(excluded_chains_, candidates.duplicates().chain_of(candidate));
}

}  // namespace adlda
