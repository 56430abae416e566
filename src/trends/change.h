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

/// By topic, whether the last update's text had far less of it than its share. Such a topic keeps its counts,
/// so its share alone would not tell.
std::vector<bool> dormant_topics(const TopicModel& model);

/// For each topic of `after`, and then for each of `before` that has no partner.
std::vector<TopicChange> topic_changes(const TopicModel& before, const TopicModel& after);

/// `topic_changes`, after checking the order of two models of one lineage. The names are for messages.
std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages);

}  // namespace adlda
