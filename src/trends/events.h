#pragma once

#include "trends/bursts.h"
#include "trends/history.h"

namespace adlda {

/// An event consists of its strongest burst, the summary of that burst's posts, and any weaker bursts on the
/// same subject.
struct Event {
  LocalTime first_period() const;
  LocalTime last_period() const;

  Burst burst;
  Story story;
  std::vector<Burst> related_bursts{};
};

/// A history together with the events that were found in it.
struct Trends {
  /// Finds the events, and then prunes the history so that it stays small when stored. Pruning drops the
  /// stories that are unlikely to be needed, and the example texts of all stories except those of the
  /// strongest events and the latest period.
  Trends(History all, const TopicModel& model);

  std::string name_of(LocalTime start) const { return period_name(history.timeline.period(), start); }

  History history;
  std::vector<std::string> names;  // The topics' names.
  std::vector<Event> events;       // The strongest event comes first.
};

}  // namespace adlda
