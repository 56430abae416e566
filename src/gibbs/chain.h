#pragma once

#include "counts/merge.h"
#include "gibbs/histograms.h"
#include "gibbs/tuned_sampler.h"
#include "model/trainer.h"

namespace adlda {

/// The state of approximate distributed LDA (Newman, Asuncion, Smyth and Welling, 2009) on one rank: its
/// shards, and the counts of the last merge. All that changes it is collective.
class Chain {
 public:
  /// No token has a topic yet. `documents` are those of this rank's shards.
  Chain(std::span<const Documents> documents, const Sharding& sharding, Tiling tiling, MergeMethod method,
        Workers workers);

  const TopicWordCounts& counts() const { return counts_; }
  std::span<Shard> shards() { return shards_; }

  /// Each shard samples against the last merge and its own changes; then all changes are merged.
  SweepCost sweep(const TrainerSetup& setup, std::uint64_t seed);

  /// For assignments that were set from outside: makes the counts theirs, or takes counts that already are.
  void recount();
  void adopt(TopicWordCounts counts) { counts_ = std::move(counts); }
  TopicWordCounts release_counts() { return std::move(counts_); }

 private:
  Sharding sharding_;
  Workers workers_;
  std::vector<Shard> shards_;
  std::vector<CountChanges> changes_;
  std::vector<std::optional<SamplerScratch>> scratch_;  // Each thread makes its own.
  TopicWordCounts counts_;
  Merger merger_;
};

// Both are collective.
ChainHistograms tally_chain(Chain& chain, Workers workers);
void learn_priors(const Chain& chain, const ChainHistograms& tallied, LearnedPriors learned, Priors& priors,
                  Communicator& ranks);

}  // namespace adlda
