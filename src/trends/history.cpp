#include "trends/history.h"

#include <fmt/format.h>

namespace adlda {
namespace {

/// Two posts of a day can be identical by chance, so a day counts as repeated only if the two samples share
/// more than this fraction of the smaller one.
constexpr double repeated_share = 0.2;

std::uint64_t last_update_of(const TopicModel& model) {
  return model.lineage && !model.lineage->history.empty() ? model.lineage->history.back().id : 0;
}

}  // namespace

bool CountedDay::overlaps(const CountedDay& other) const {
  if (day != other.day) return false;
  // A full sample holds only the smallest hashes. Sizes are therefore compared up to the bound below which
  // both samples are complete.
  std::uint32_t bound = UINT32_MAX;
  for (const CountedDay* each : {this, &other}) {
    if (each->hashes.is_full()) bound = std::min(bound, each->hashes.entries().rbegin()->first);
  }
  const auto size = [&](const CountedDay& each) {
    return std::distance(each.hashes.entries().begin(), each.hashes.entries().upper_bound(bound));
  };
  const auto shared = std::ranges::count_if(
      hashes.entries(), [&](const auto& entry) { return other.hashes.entries().contains(entry.first); });
  return static_cast<double>(shared) >
         repeated_share * static_cast<double>(std::min(size(*this), size(other)));
}

History::History(const TopicModel& model, Period period, std::string zone)
    : timeline(period, model.num_topics()),
      time_zone(std::move(zone)),
      lineage(model.lineage_id()),
      last_update(last_update_of(model)) {}

void History::adopt(const TopicModel& model) {
  const std::string_view advice = "follow the posts afresh with this model, or give the model that made them";
  if (model.lineage_id() != lineage)
    throw InputError("the earlier trends are of another line of models, whose topics have other numbers",
                     advice);
  const bool descends =
      last_update == 0 ||
      (model.lineage && std::ranges::count(model.lineage->history, last_update, &UpdateRecord::id) > 0);
  if (!descends || model.num_topics() < timeline.num_topics())
    throw InputError("the earlier trends are of an update that this model does not come from", advice);
  last_update = last_update_of(model);
  timeline.adopt(model.num_topics(), model.curation);
}

void History::add(History later) {
  for (const CountedDay& day : later.counted) {
    if (std::ranges::any_of(counted, std::bind_front(&CountedDay::overlaps, &day)))
      throw InputError(fmt::format("the earlier trends have already counted posts of {} that are given here",
                                   period_name(Period::day, day.day)),
                       "give only the new posts");
  }
  std::ranges::move(later.counted, std::back_inserter(counted));
  records += later.records;
  for (const auto& [start, row] : later.timeline.rows()) timeline.add(start, row);
  for (auto& [cell, story] : later.stories) {
    if (story.posts > stories[cell].posts) stories[cell] = std::move(story);
  }
}

}  // namespace adlda
