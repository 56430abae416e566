#pragma once

#include "base/errors.h"
#include "model/topic_model.h"

namespace adlda {

/// Returns the number of topics, counted from topic 0, that mean the same in both models because they come
/// from a common line of updates.
std::size_t shared_topics(const TopicModel& before, const TopicModel& after);

/// Returns for each topic of `after` its partner in `before`, if it has one. The first `shared_topics` topics
/// are paired by number, and the others by the similarity of their words.
std::vector<std::optional<std::size_t>> partners_of(const TopicModel& before, const TopicModel& after);

/// Gives each topic of `model` the name and the seeds of its partner in `old`, unless it has its own, and
/// hides it if the partner is hidden. If `model` has no categories and uses the same kind of tokenizer, it
/// also gets those of `old`.
void edit_like(TopicModel& model, const TopicModel& old, Messages& messages);

}  // namespace adlda
