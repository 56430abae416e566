#pragma once

#include "model/top_words.h"

namespace adlda {

enum class TopicStatus { same, changed, added, faded };
constexpr std::array<std::string_view, 4> names_of(TopicStatus /*tag*/) {
  return {"same", "changed", "new", "faded"};
}

struct TopicChange {
  std::size_t topic;
  TopicStatus status;
  double distance;  // The Hellinger distance between its two word distributions, from 0 to 1.
  double share_before;
  double share_after;
  std::vector<std::string> words_before;
  std::vector<std::string> words_after;
};

/// For each topic of `after`, which is an update of `before` and has at least as many.
std::vector<TopicChange> topic_changes(const TopicModel& before, const TopicModel& after);

/// `topic_changes`, after checking that the two models are of one lineage. The names are for messages.
std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages);

}  // namespace adlda
