#pragma once

#include <set>

#include "model/topic_model.h"
#include "trends/stories.h"
#include "trends/timeline.h"

namespace adlda {

/// A period's start, and a topic.
using PeriodTopic = std::pair<LocalTime, std::size_t>;

/// The smallest hashes of one day's posts in one run: a bottom-k sketch (Bar-Yossef et al., 2002), which
/// estimates how many posts two sets share.
struct CountedDay {
  void add(std::uint32_t hash);
  bool overlaps(const CountedDay& other) const;

  LocalTime day;
  std::set<std::uint32_t> hashes{};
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
