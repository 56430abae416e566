#pragma once

#include <map>

#include "base/bottom_k.h"
#include "model/topic_model.h"
#include "trends/stories.h"
#include "trends/timeline.h"

namespace adlda {

/// The start of a period, and the number of a topic.
using PeriodTopic = std::pair<LocalTime, std::size_t>;

/// A sample of the hashes of the posts that one run counted for one day. It is used to detect that a later
/// run is given the same posts again.
struct CountedDay {
  static constexpr std::size_t sample_size = 64;

  /// Returns true if both samples are from the same day and share more posts than chance explains.
  bool overlaps(const CountedDay& other) const;

  LocalTime day;
  BottomK<std::uint32_t> hashes{sample_size};
};

/// Everything that is kept about the dated posts counted so far. Later posts can be added without reading the
/// earlier ones again.
struct History {
  History(const TopicModel& model, Period period, std::string zone);
  explicit History(Timeline shares) : timeline(std::move(shares)) {}

  /// Brings the timeline in line with the model's new, merged and hidden topics. Throws InputError unless the
  /// model is the one that this history was made with, or an update or edit of it.
  void adopt(const TopicModel& model);
  /// Merges `later` into this history. Throws InputError if many of its posts on some day were already
  /// counted.
  void add(History later);

  Timeline timeline;
  std::string time_zone;
  std::uint64_t lineage = 0;
  /// The id of the model's last update, or 0 if it has had none.
  std::uint64_t last_update = 0;
  /// The number of records read so far. In a later run, the numbering of records without an id continues from
  /// here.
  std::uint64_t records = 0;
  std::vector<CountedDay> counted;
  std::map<PeriodTopic, Story> stories;
};

}  // namespace adlda
