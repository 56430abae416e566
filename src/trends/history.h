#pragma once

#include <map>

#include "base/bottom_k.h"
#include "model/topic_model.h"
#include "trends/stories.h"
#include "trends/timeline.h"

namespace adlda {

/// A period's start, and a topic.
using PeriodTopic = std::pair<LocalTime, std::size_t>;

/// A sample of the hashes of the posts that one run counted for one day. It shows when a later run is given
/// the same posts again.
struct CountedDay {
  static constexpr std::size_t sample_size = 64;

  /// Whether the two are of one day, and seem to share more posts than chance explains.
  bool overlaps(const CountedDay& other) const;

  LocalTime day;
  BottomK<std::uint32_t> hashes{sample_size};
};

/// All that is kept of dated posts. Later posts can be added without the earlier ones.
struct History {
  History(const TopicModel& model, Period period, std::string zone);
  explicit History(Timeline shares) : timeline(std::move(shares)) {}

  /// Follows the model's new topics, merges and hiding. Throws InputError unless the model is this history's,
  /// or an update or edit of it.
  void adopt(const TopicModel& model);
  /// Throws InputError if many of `later`'s posts are here already.
  void add(History later);

  Timeline timeline;
  std::string time_zone;
  std::uint64_t lineage = 0;
  std::uint64_t last_update = 0;  // Its id, or 0.
  std::uint64_t records = 0;      // Those without an id are numbered on from here.
  std::vector<CountedDay> counted;
  std::map<PeriodTopic, Story> stories;
};

}  // namespace adlda
