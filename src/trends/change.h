#pragma once

#include "model/top_words.h"

namespace adlda {

enum class TopicStatus { same, changed, added, faded, gone };
constexpr std::array<std::string_view, 5> names_of(TopicStatus /*tag*/) {
  return {"same", "changed", "new", "faded", "gone"};
}

struct TopicChange {
  std::optional<std::size_t> topic;
  std::optional<std::size_t> old_topic;
  TopicStatus status;
  double distance;  // The Hellinger distance between its two word distributions, from 0 to 1.
  double share_before;
  double share_after;
  std::vector<std::string> words_before;
  std::vector<std::string> words_after;
};

/// Returns for each topic whether it is dormant, which means that the last update's text used it far less
/// than its share of the model predicts. Such a topic keeps its old counts, so its share alone would not
/// reveal this.
std::vector<bool> dormant_topics(const TopicModel& model);

/// Returns an entry for each topic of `after`, followed by one for each topic of `before` that has no partner
/// and was not merged into another.
std::vector<TopicChange> topic_changes(const TopicModel& before, const TopicModel& after);

/// Returns `topic_changes`, but first checks two models of the same lineage: it throws InputError if they are
/// in the wrong order, and warns if they are on different branches of updates. The names are used in these
/// messages.
std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages);

}  // namespace adlda
