#pragma once

#include "base/errors.h"
#include "model/topic_model.h"

namespace adlda {

/// How many of the first topics have one meaning in both models, since one line of updates gave them.
std::size_t shared_topics(const TopicModel& before, const TopicModel& after);

/// For each topic of `after`, its partner in `before`: by its number if that is shared, and else by its
/// words.
std::vector<std::optional<std::size_t>> partners_of(const TopicModel& before, const TopicModel& after);

/// Gives `model`'s topics their partners' names, seeds and hiding, where they have none of their own. It also
/// takes the categories if it has none.
void edit_like(TopicModel& model, const TopicModel& old, Messages& messages);

}  // namespace adlda
