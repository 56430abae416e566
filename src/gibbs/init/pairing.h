#pragma once

#include "base/communicator.h"
#include "counts/topic_word_counts.h"
#include "gibbs/init/leave_one_out.h"

namespace adlda {

struct TopicPair {
  double loss;  // How much the leave-one-out log-likelihood falls if the two topics are merged.
  std::uint32_t first;
  std::uint32_t second;
};

/// Collective. Greedily chooses at most `wanted` pairs of topics to merge, in order of increasing loss, so
/// that no topic is in two pairs. `document_counts[k]` is the number of documents that use topic k.
std::vector<TopicPair> cheapest_pairs(const TopicWordCounts& counts,
                                      std::span<const std::int64_t> document_counts,
                                      const LeaveOneOut& likelihood, std::size_t wanted, Workers workers);

}  // namespace adlda
