#pragma once

#include "trends/change.h"

namespace adlda {

/// `topic_changes`, after checking that the two models are of one lineage. The names are for messages.
std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages);

}  // namespace adlda
