#pragma once

#include <cmath>
#include <set>
#include <vector>

#include "recommend/candidates.h"

namespace adlda {

/// Unix time in seconds. It is 0 for a click without a time.
using ClickTime = std::uint32_t;

inline ClickTime click_time(std::optional<Instant> time) {
  return static_cast<ClickTime>(
      time ? std::clamp<std::int64_t>(time->time_since_epoch().count(), 1, UINT32_MAX) : 0);
}

/// A click whose user and item have been looked up.
struct NumberedClick {
  UserId user;
  ItemId item;
  ClickTime time;
  /// Its place among all clicks as they arrived. That breaks ties between times, which the ids of users and
  /// items cannot, since those depend on what was added and removed in the past.
  std::uint32_t order;
};

/// The click log, indexed both by user and by item. A user's clicks on one item count as one, with the latest
/// time. After any change, call `refresh` before reading `ranking`, `popularity` or `present`.
class Clicks {
 public:
  /// A click in a user's list, where `other` is the item, or in an item's list, where `other` is the user.
  /// Both lists are sorted by time, and then by arrival.
  template <class Id>
  struct Link {
    Id other;
    ClickTime time;
    std::uint32_t order;

    std::uint64_t place() const { return std::uint64_t{time} << 32U | order; }
  };
  template <class Id>
  using Links = std::span<const Link<Id>>;

  /// The last `count` of a list, or all of a shorter one.
  template <class Id>
  static Links<Id> latest(Links<Id> links, std::size_t count) {
    return links.last(std::min(links.size(), count));
  }

  void add(std::vector<NumberedClick> clicks);
  /// Removes the clicks on these items, and returns them.
  std::vector<NumberedClick> take(std::span<const ItemId> items);
  /// Removes the clicks for which `should_remove` returns true.
  void remove_if(const std::function<bool(const NumberedClick&)>& should_remove);
  /// Removes the clicks of this time and later, without a look at the others.
  void remove_from(ClickTime time);
  /// Brings the popularity ranking up to date. `half_life` is in seconds, and may be infinite.
  void refresh(double half_life);

  std::size_t size() const { return size_; }
  std::size_t num_users() const { return of_user_.size(); }
  std::size_t num_items() const { return of_item_.size(); }
  Links<ItemId> of_user(UserId user) const {
    return user < of_user_.end_id() ? of_user_[user] : Links<ItemId>();
  }
  Links<UserId> of_item(ItemId item) const {
    return item < of_item_.end_id() ? of_item_[item] : Links<UserId>();
  }

  struct Popularity {
    double logarithm;     // To the base 2.
    std::uint32_t order;  // Of the item's latest click.
    ItemId item;

    auto operator<=>(const Popularity&) const = default;  // NOLINT(*-use-nullptr): clang-tidy 14 misreads it.
  };
  /// The clicked items, the most popular first.
  using Ranking = std::set<Popularity, std::greater<>>;
  const Ranking& ranking() const { return ranking_; }
  /// The item's popularity relative to the most popular item, which has 1. An item without clicks has 0.
  double popularity(ItemId item) const;
  /// The time that ages are measured from: that of the most popular item's second-latest click, or of its
  /// only one. It is 0 if the log has no times.
  ClickTime present() const;

 private:
  /// Adds one user's clicks to that user's list. They are sorted by item, with no item twice. Those that are
  /// no later than a click in the list get `no_item`, and the clicks that the others replace go into
  /// `replaced`.
  void add_to_user(std::span<NumberedClick> clicks, std::vector<NumberedClick>& replaced);

  IdVector<UserId, std::vector<Link<ItemId>>> of_user_;
  IdVector<ItemId, std::vector<Link<UserId>>> of_item_;
  std::size_t size_ = 0;

  double half_life_ = 0;
  std::vector<ItemId> changed_;
  IdVector<ItemId, Popularity> popularities_;
  Ranking ranking_;
};

}  // namespace adlda
