#pragma once

#include "trends/bursts.h"
#include "trends/history.h"

namespace adlda {

/// A burst with its story, and the weaker bursts of the same event.
struct Event {
  LocalTime first_period() const;
  LocalTime last_period() const;

  Burst burst;
  Story story;
  std::vector<Burst> related_bursts{};
};

/// A history with what it shows.
struct Trends {
  /// Finds the events. It then drops from the history the stories that will hardly be needed, and the texts
  /// of all but the leading ones, so that a stored history stays small.
  Trends(History all, const TopicModel& model);

  std::string name_of(LocalTime start) const { return period_name(history.timeline.period(), start); }

  History history;
  std::vector<std::string> names;  // Of the topics.
  std::vector<Event> events;       // The strongest first.
};

}  // namespace adlda
