#pragma once

#include "model/topic_model.h"

namespace adlda {

/// About the size of beta, so a smaller count hardly changes a probability.
constexpr double min_kept_count = 0.02;

/// Drops the counts below `min_kept_count`, then the smallest counts below 1 while there are over
/// `max_cells`. Each topic is rescaled to keep its total. Words that are left without counts are dropped too.
TopicModel prune_counts(TopicModel model, std::size_t max_cells);

}  // namespace adlda
