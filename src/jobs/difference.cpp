#include "jobs/difference.h"

namespace adlda {

std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages) {
  if (after.num_topics() < before.num_topics()) {
    throw InputError(
        fmt::format("{} has fewer topics than {}, so it is no update of it", after_name, before_name),
        "name the older model first");
  }
  // Updates stored in format 1 do not record their lineage, so this cannot be an error.
  if (before.lineage_id() != after.lineage_id())
    messages.warn(fmt::format("{} is not known to be an update of {}, so a topic's number may mean nothing",
                              after_name, before_name));
  if (before.lineage_id() == after.lineage_id() && before.lineage && after.lineage) {
    const std::vector<UpdateRecord>& earlier = before.lineage->history;
    const std::vector<UpdateRecord>& later = after.lineage->history;
    const auto [ours, theirs] = std::ranges::mismatch(earlier, later);
    if (ours != earlier.end() && theirs != later.end())
      messages.warn(
          fmt::format("{} and {} are two branches of updates, which share only their first {} topics",
                      before_name, after_name, ours->num_topics_before));
  }
  return topic_changes(before, after);
}

}  // namespace adlda
