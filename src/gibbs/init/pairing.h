#pragma once

#include "base/communicator.h"
#include "counts/topic_word_counts.h"
#include "gibbs/init/leave_one_out.h"

namespace adlda {

struct TopicPair {
  double loss;  // In log-likelihood, if they are merged.
  std::uint32_t first;
  std::uint32_t second;
};

/// Collective. At most `wanted` pairs with no topic in common, those that lose least first. `groups` has the
/// number of documents that use each topic.
std::vector<TopicPair> cheapest_pairs(const TopicWordCounts& counts, std::span<const std::int64_t> groups,
                                      const LeaveOneOut& measure, std::size_t wanted, Workers workers);

}  // namespace adlda
