#pragma once

#include "recommend/clicks/timeline.h"

namespace adlda {

/// A user, and the items of that user's clicks that were held out.
struct HeldOutUser {
  UserId user;
  std::vector<ItemId> items;
};

/// Hides some of a log's clicks, so that lists from the rest can be judged by them.
///
/// The truest test is to go back in time: the log is cut at several of its latest moments, and what returning
/// users clicked next is held out. That needs many users who were active towards the end. A log that has few,
/// such as one of decades in which each user came for a day, holds out each user's own latest clicks instead.
class HoldOut {
 public:
  enum class Kind { latest_of_log, latest_of_users, random };

  /// `clicks` must outlive this. About `max_users` are tested in all rounds together.
  HoldOut(const Clicks& clicks, const ClickTimeline& timeline, std::size_t max_users,
          std::size_t max_items_per_user);

  Kind kind() const { return kind_; }
  /// Calls `use` in each round with the clicks that remain, and with the users who are tested. Each of them
  /// has clicks left.
  void for_each_round(const std::function<void(Clicks& rest, std::span<const HeldOutUser>)>& use) const;

 private:
  const Clicks& clicks_;
  Kind kind_ = Kind::latest_of_log;
  /// For each round, the time from which all clicks are hidden. It is empty if only those of the round are.
  std::vector<ClickTime> cuts_;
  std::vector<std::vector<HeldOutUser>> rounds_;
};

}  // namespace adlda
