#pragma once

#include "base/thread_pool.h"
#include "recommend/clicks/clicks.h"

namespace adlda {

/// The clicks of a log that have a time, in the order of time. Spans are measured in clicks, so that they
/// suit a log of hours as well as one of decades.
class ClickTimeline {
 public:
  explicit ClickTimeline(const Clicks& clicks);

  /// Whether the clicks have more than one time.
  bool has_times() const { return !clicks_.empty() && clicks_.front().time < clicks_.back().time; }
  /// Up to `count` times at which to cut the log, the latest first. They lie a short span of clicks apart,
  /// and leave most of the log before them.
  std::vector<ClickTime> cuts(std::size_t count) const;
  /// The half-life, in seconds, under which the items that are most popular at a cut best predict the clicks
  /// until the next.
  double popular_half_life(ThreadPool& threads) const;

 private:
  struct TimedItem {
    ClickTime time;
    ItemId item;
    ClickTime user_since;  // The time of its user's first click.
  };

  std::vector<double> half_lives_to_try() const;
  double gain_of(double half_life, std::span<const ClickTime> latest_first) const;

  std::vector<TimedItem> clicks_;
  std::size_t num_items_;
};

}  // namespace adlda
