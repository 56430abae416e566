#include "trends/events.h"

#include <set>

#include "model/top_words.h"

namespace adlda {
namespace {

/// Later posts may turn any topic of a period into a burst. Besides the stories of its bursts, each period
/// therefore keeps this many others, those with the most posts.
constexpr std::size_t stories_of_period = 250;
/// This many of the strongest events keep the texts of their example posts.
constexpr std::size_t quoted_events = 100;

bool are_one_event(const Story& a, const Story& b) {
  const auto shared = std::ranges::count_if(
      a.words, [&](const std::string& word) { return std::ranges::count(b.words, word) > 0; });
  return a.headline == b.headline ||
         (shared >= 3 && 2 * shared >= std::ssize(a.words) && 2 * shared >= std::ssize(b.words));
}

/// Returns the story of a burst. There may be none, for example if few posts have this topic as their
/// largest. The topic's name serves as the headline if there is no other.
Story story_of(const Burst& burst, const History& history, const std::string& name) {
  const auto found = history.stories.find({burst.period, burst.topic});
  Story story = found == history.stories.end() ? Story() : found->second;
  if (story.headline.empty()) story.headline = name;
  return story;
}

/// Groups the bursts into events, taking the strongest first. A burst joins the strongest event that has a
/// matching story and a burst in the same period or an adjacent one. Otherwise it starts a new event.
std::vector<Event> find_events(const History& history, const std::vector<std::string>& names) {
  // Periods are numbered from 1, so that the first and the last also have two neighbours in `by_period`.
  std::map<LocalTime, std::size_t> period_numbers;
  for (const auto& [start, row] : history.timeline.rows())
    period_numbers.emplace(start, period_numbers.size() + 1);
  std::vector<std::set<std::size_t>> by_period(period_numbers.size() + 2);
  std::vector<Event> events;
  for (const Burst& burst : find_bursts(history.timeline)) {
    Story story = story_of(burst, history, names[burst.topic]);
    const std::size_t period_number = period_numbers.at(burst.period);
    std::size_t joined = events.size();
    for (const std::size_t near : {period_number - 1, period_number, period_number + 1}) {
      for (const std::size_t event : by_period[near]) {
        if (event < joined && are_one_event(story, events[event].story)) joined = event;
      }
    }
    by_period[period_number].insert(joined);
    if (joined < events.size()) {
      events[joined].related_bursts.push_back(burst);
    } else {
      events.push_back({.burst = burst, .story = std::move(story)});
    }
  }
  return events;
}

void prune_stories(History& history, std::span<const Event> events) {
  const LocalTime latest = history.timeline.rows().rbegin()->first;
  // Every burst has an entry here, which says whether its story keeps its example texts.
  std::map<PeriodTopic, bool> is_quoted;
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
    // The latest period keeps all its texts, because its bursts can still change, and because a history of
    // only one period has no bursts yet.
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
  prune_stories(history, events);
}

}  // namespace adlda
