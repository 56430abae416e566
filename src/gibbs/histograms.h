#pragma once

#include <vector>

#include "base/communicator.h"
#include "gibbs/shard.h"

// The likelihood and the priors depend on the counts only through how often each value occurs. Those
// frequencies are integers, so they are the same however the shards are spread over ranks.
namespace adlda {

struct Bin {
  std::int64_t value;
  std::int64_t frequency;
};
/// By ascending value, without the value 0.
using Histogram = std::vector<Bin>;

struct DocumentHistograms {
  std::vector<Histogram> of_topic;  // n_dk over the documents
  Histogram lengths;
};

/// All that the likelihood and the priors need of a chain.
struct ChainHistograms {
  DocumentHistograms documents;
  Histogram cells;  // n_wk over all words and topics
};

/// Collective. The result is on rank 0.
ChainHistograms tally_counts(std::span<Shard> shards, const TopicWordCounts& counts, Workers workers);

/// The bytes that `tally_counts` takes.
std::size_t tallying_memory(std::size_t num_topics, std::size_t num_threads);

}  // namespace adlda
