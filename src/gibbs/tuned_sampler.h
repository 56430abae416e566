#pragma once

#include "base/simd.h"
#include "gibbs/shard.h"
#include "model/priors.h"

namespace adlda {

/// What a shard samples against. It stays as it is during a sweep, so all threads share it.
struct SweepInput {
  const TopicWordCounts& counts;
  const Priors& priors;
  WeightedCounts word_prior{};  // Added to beta.
};

/// One thread's working memory.
struct SamplerScratch {
  /// All that a draw reads or writes of one topic but its q, on half a cache line.
  struct alignas(32) Topic {
    std::int64_t total;        // n_k
    std::int32_t count;        // n_wk for the current word,
    std::int32_t first_count;  // and what it was when the word began, if the topic is in `touched`.
    float alpha;
    float word_prior;   // What the current word has on top of beta.
    float total_prior;  // V beta
    float inverse;      // 1 / (n_k + V beta)
  };

  explicit SamplerScratch(std::size_t num_topics);

  std::vector<Topic> topics;
  AlignedVector<float> alpha;
  AlignedVector<float> q;
  AlignedVector<float> tree;
  AlignedVector<float> running_sums;
  std::vector<std::uint32_t> touched;
};

/// One sweep of exact collapsed Gibbs sampling over a shard, which sees `input` plus its own changes. A token
/// that has no topic yet is placed given those that have. Every instruction set draws from the same
/// distribution, but rounds in its own way.
void sample_shard(Simd simd, const SweepInput& input, std::uint64_t seed, Shard& shard,
                  SamplerScratch& scratch, CountChanges& changes);

}  // namespace adlda
