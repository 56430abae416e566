#pragma once

#include "model/topic_model.h"

namespace adlda {

/// About the size of beta, beside which a smaller count changes little.
constexpr double min_kept_count = 0.02;

/// `model` without its counts below `min_kept_count`, and without its smallest below 1 that are past
/// `max_cells`. Each topic keeps its total. Words that are left without counts go too.
TopicModel prune_counts(TopicModel model, std::size_t max_cells);

}  // namespace adlda
