#include "recommend/clicks/hold_out.h"

#include <algorithm>

namespace adlda {
namespace {

/// The log is cut many times, since what suits one moment is much a matter of chance.
constexpr std::size_t num_cuts = 24;
/// What was clicked over this many cuts is held out for each. The very next clicks would mostly be those of
/// visits in progress, and the weights would suit nobody who comes back later.
constexpr std::size_t cuts_ahead = 5;
/// Cuts are used if they can test this many users, or this part of all who have clicked more than once.
constexpr std::size_t enough_returning_users = 200;
constexpr std::size_t enough_returning_one_in = 5;
/// Otherwise this part of each user's clicks is held out.
constexpr std::size_t hold_out_one_in = 5;

/// The users who have more than one click, in an order that has nothing to do with their age or activity.
std::vector<UserId> shuffled_users(const Clicks& clicks) {
  std::vector<std::pair<std::uint64_t, UserId>> keyed;
  for (UserId user{}; to_index(user) < clicks.num_users(); ++user) {
    if (clicks.of_user(user).size() > 1) keyed.emplace_back(combine(to_index(user), 0), user);
  }
  std::ranges::sort(keyed);
  std::vector<UserId> users;
  users.reserve(keyed.size());
  for (const auto& [key, user] : keyed) users.push_back(user);
  return users;
}

/// The first items that a user clicked from `cut` until before `end`, if the user had clicked before.
std::vector<ItemId> next_items(Clicks::Links<ItemId> links, ClickTime cut, std::uint64_t end,
                               std::size_t limit) {
  std::vector<ItemId> items;
  if (links.front().time >= cut || links.back().time < cut) return items;
  for (auto link = std::ranges::lower_bound(links, cut, {}, &Clicks::Link<ItemId>::time);
       link != links.end() && link->time < end && items.size() < limit; ++link)
    items.push_back(link->other);
  return items;
}

// Clicks with the same time, or with none, are taken at random. Their order in the log may be that of the
// items' ids, and holding out the highest ids would teach nothing true.
std::vector<ItemId> last_items(UserId user, Clicks::Links<ItemId> links, std::size_t limit) {
  std::vector<Clicks::Link<ItemId>> sorted(links.begin(), links.end());
  std::ranges::sort(sorted, std::greater{}, [&](const auto& link) {
    return std::pair(link.time, combine(to_index(user), to_index(link.other)));
  });
  std::vector<ItemId> items;
  for (const auto link : std::span(sorted).first(std::min(limit, divide_up(links.size(), hold_out_one_in))))
    items.push_back(link.other);
  return items;
}

}  // namespace

HoldOut::HoldOut(const Clicks& clicks, const ClickTimeline& timeline, std::size_t max_users,
                 std::size_t max_items_per_user)
    : clicks_(clicks), cuts_(timeline.cuts(num_cuts)), rounds_(cuts_.size()) {
  const std::vector<UserId> users = shuffled_users(clicks);
  std::size_t num_returning = 0;
  for (const UserId user : users) {
    bool is_returning = false;
    for (std::size_t at = 0; at < cuts_.size(); ++at) {
      const std::uint64_t end = at < cuts_ahead ? UINT64_MAX : cuts_[at - cuts_ahead];
      std::vector<ItemId> items = next_items(clicks.of_user(user), cuts_[at], end, max_items_per_user);
      is_returning |= !items.empty();
      if (!items.empty() && rounds_[at].size() * cuts_.size() < max_users)
        rounds_[at].push_back({user, std::move(items)});
    }
    num_returning += is_returning ? 1 : 0;
  }
  if (!cuts_.empty() &&
      num_returning >= std::min(enough_returning_users, users.size() / enough_returning_one_in))
    return;

  kind_ = timeline.has_times() ? Kind::latest_of_users : Kind::random;
  cuts_.clear();
  rounds_.assign(1, {});
  for (const UserId user : std::span(users).first(std::min(users.size(), max_users)))
    rounds_[0].push_back({user, last_items(user, clicks.of_user(user), max_items_per_user)});
}

void HoldOut::for_each_round(const std::function<void(Clicks&, std::span<const HeldOutUser>)>& use) const {
  Clicks rest = clicks_;
  for (std::size_t round = 0; round < rounds_.size(); ++round) {
    if (cuts_.empty()) {
      IdVector<UserId, std::span<const ItemId>> hidden(rest.num_users());
      for (const auto& [user, items] : rounds_[round]) hidden[user] = items;
      rest.remove_if(
          [&](const NumberedClick& click) { return std::ranges::count(hidden[click.user], click.item) > 0; });
    } else {
      rest.remove_from(cuts_[round]);
    }
    use(rest, rounds_[round]);
  }
}

}  // namespace adlda
