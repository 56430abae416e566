#pragma once

#include <vector>

#include "base/communicator.h"
#include "model/model_counts.h"

namespace adlda {

/// Each word's informativeness about the topic: KL(p(k | w) || p(k)), scaled to a mean of 1 over the tokens.
std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics);
/// Collective. The same, with the work shared out.
std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics, Workers workers);

}  // namespace adlda
