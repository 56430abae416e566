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

/// Collective. The result is on rank 0.
DocumentHistograms tally_documents(std::span<Shard> shards, std::size_t num_topics, Workers workers);

/// The bytes that `tally_documents` takes.
std::size_t tallying_memory(std::size_t num_topics, std::size_t num_threads);

/// n_wk over all words and topics.
Histogram tally_cells(const TopicWordCounts& counts);

}  // namespace adlda
