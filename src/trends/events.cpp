#include "trends/events.h"

#include <set>

#include "model/top_words.h"

namespace adlda {
namespace {

/// A period may yet get a burst of any topic, so it keeps the stories of so many of its largest.
constexpr std::size_t stories_of_period = 250;
constexpr std::size_t quoted_events = 100;

bool are_one_event(const Story& a, const Story& b) {
  const auto shared = std::ranges::count_if(
      a.words, [&](const std::string& word) { return std::ranges::count(b.words, word) > 0; });
  return a.headline == b.headline ||
         (shared >= 3 && 2 * shared >= std::ssize(a.words) && 2 * shared >= std::ssize(b.words));
}

/// A burst with no story, as where few posts have it as their largest topic, is told by its topic's words.
Story story_of(const Burst& burst, const History& history, const std::string& name) {
  const auto found = history.stories.find({burst.period, burst.topic});
  Story story = found == history.stories.end() ? Story() : found->second;
  if (story.headline.empty()) story.headline = name;
  return story;
}

/// From the strongest, each burst joins an event that has a burst in its own period or in the next one,
/// before or after.
std::vector<Event> find_events(const History& history, const std::vector<std::string>& names) {
  std::map<LocalTime, std::size_t> places;  // From 1.
  for (const auto& [start, row] : history.timeline.rows()) places.emplace(start, places.size() + 1);
  std::vector<std::set<std::size_t>> by_period(places.size() + 2);
  std::vector<Event> events;
  for (const Burst& burst : find_bursts(history.timeline)) {
    Story story = story_of(burst, history, names[burst.topic]);
    const std::size_t place = places.at(burst.period);
    std::size_t joined = events.size();
    for (const std::size_t near : {place - 1, place, place + 1}) {
      for (const std::size_t event : by_period[near]) {
        if (event < joined && are_one_event(story, events[event].story)) joined = event;
      }
    }
    by_period[place].insert(joined);
    joined < events.size() ? events[joined].related_bursts.push_back(burst)
                           : events.push_back({burst, std::move(story)});
  }
  return events;
}

void thin_out(History& history, std::span<const Event> events) {
  const LocalTime latest = history.timeline.rows().rbegin()->first;
  std::map<PeriodTopic, bool> is_quoted;  // Has every burst.
  for (std::size_t rank = 0; rank < events.size(); ++rank) {
    const Event& event = events[rank];
    is_quoted[{event.burst.period, event.burst.topic}] =
        rank < quoted_events || event.last_period() == latest;
    for (const Burst& related : event.related_bursts) is_quoted[{related.period, related.topic}] = false;
  }
  std::map<LocalTime, std::vector<std::pair<std::uint64_t, PeriodTopic>>> others;
  for (auto& [cell, story] : history.stories) {
    const auto burst = is_quoted.find(cell);
    if (burst == is_quoted.end()) others[cell.first].emplace_back(story.posts, cell);
    // The latest period's bursts can still change, and a first period has none yet.
    if (cell.first == latest || (burst != is_quoted.end() && burst->second)) continue;
    for (TypicalDocument& example : story.examples) example.text.clear();
  }
  for (auto& [start, cells] : others) {
    std::ranges::sort(cells, std::greater{});
    for (std::size_t at = stories_of_period; at < cells.size(); ++at) history.stories.erase(cells[at].second);
  }
}

}  // namespace

LocalTime Event::first_period() const {
  return related_bursts.empty()
             ? burst.period
             : std::min(burst.period, std::ranges::min(related_bursts, {}, &Burst::period).period);
}

LocalTime Event::last_period() const {
  return related_bursts.empty()
             ? burst.period
             : std::max(burst.period, std::ranges::max(related_bursts, {}, &Burst::period).period);
}

Trends::Trends(History all, const TopicModel& model)
    : history(std::move(all)), names(topic_names(model)), events(find_events(history, names)) {
  thin_out(history, events);
}

}  // namespace adlda
