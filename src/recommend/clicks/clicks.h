#pragma once

#include <cmath>
#include <set>
#include <vector>

#include "recommend/candidates.h"

namespace adlda {

/// Unix time. It is 0 in a log without times.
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
};

/// Who clicked what. A user's click on an item counts once, at its latest time. After any change, `refresh`
/// before reading what is popular.
class Clicks {
 public:
  /// A click from one side. Each side's list is in the order of time, and then of arrival or of the users'
  /// numbers.
  template <class Id>
  struct Link {
    Id other;
    ClickTime time;
  };
  template <class Id>
  using Links = std::span<const Link<Id>>;

  void add(std::vector<NumberedClick> clicks);
  void remove(ItemId item);
  /// Removes those for which `goes` holds.
  void remove_if(const std::function<bool(const NumberedClick&)>& goes);
  /// Numbers the others anew, and returns their old numbers.
  std::vector<UserId> drop_idle_users();
  /// The half-life of popularity is in seconds, and may be infinite.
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

  /// Clicked items with the base-2 logarithm of their popularity, the most popular first.
  using Ranking = std::set<std::pair<double, ItemId>, std::greater<>>;
  const Ranking& ranking() const { return ranking_; }
  /// The first `count` of the ranking that this half-life would give. It needs no `refresh`.
  std::vector<ItemId> most_popular(double half_life, std::size_t count) const;
  /// From 1 for the most popular, to 0 for an item without clicks.
  double popularity(ItemId item) const;
  /// The time that ages are measured from.
  ClickTime present() const;

  // In frames. `number_of` gives the items the numbers that they will have when they are read.
  void write(std::size_t num_users, const std::function<ItemId(ItemId)>& number_of,
             const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const;
  void read(std::size_t num_users, std::size_t num_items, const std::function<ByteReader&()>& in);

 private:
  /// When the user clicked the item, if they did.
  std::optional<ClickTime> time_of(UserId user, ItemId item) const;

  IdVector<UserId, std::vector<Link<ItemId>>> of_user_;
  IdVector<ItemId, std::vector<Link<UserId>>> of_item_;
  std::size_t size_ = 0;

  double half_life_ = 0;
  std::vector<ItemId> changed_;
  IdVector<ItemId, double> log_popularities_;
  Ranking ranking_;
};

}  // namespace adlda
