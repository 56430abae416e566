#pragma once

#include "adlda/edits.h"
#include "model/topic_model.h"

namespace adlda {

/// Throws InputError unless the model has a topic with this number.
void check_topic(const TopicModel& model, std::size_t topic);

TopicModel edited(TopicModel model, const Edits& edits);

/// Moves the counts and alpha of merged topics to their targets.
void empty_merged_topics(TopicModel& model);

}  // namespace adlda
