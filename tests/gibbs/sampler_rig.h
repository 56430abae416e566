#pragma once

#include "counts/merge.h"
#include "gibbs/reference_sampler.h"
#include "gibbs/tuned_sampler.h"
#include "support/fixtures.h"

namespace adlda {

using Tokens = std::vector<ReferenceSampler::Token>;

/// One shard under the tuned sampler. Each document's words must ascend, so that tokens keep their order.
class SamplerRig {
 public:
  SamplerRig(const WordIds& documents, std::size_t num_words, Priors priors, std::size_t longest_short)
      : documents_(documents),
        priors_(std::move(priors)),
        shard_(documents_of(documents), {num_words, priors_.num_topics()}, longest_short),
        counts_(shard_.tiling),
        changes_(shard_.make_changes()),
        scratch_(priors_.num_topics()),
        merger_(MergeMethod::sparse, alone_.workers()) {}

  TopicWordCounts& counts() { return counts_; }

  Tokens tokens() {
    Assignments assignments(shard_);
    Tokens tokens;
    for (std::size_t d = 0; d < documents_.size(); ++d) {
      for (std::size_t i = 0; i < documents_[d].size(); ++i)
        tokens.push_back({d, word_at(documents_[d][i]), assignments.of(d)[i]});
    }
    return tokens;
  }

  /// Leaves the counts as they are.
  void assign(const Tokens& tokens) {
    Assignments assignments(shard_);
    auto token = tokens.begin();
    for (std::size_t d = 0; d < documents_.size(); ++d) {
      for (TopicId& topic : assignments.of(d)) topic = token++->topic;
    }
    assignments.store();
  }

  /// Adds the counts of `tokens`, which may be another shard's.
  void count(const Tokens& tokens) {
    const Tiling& tiling = shard_.tiling;
    for (const auto& token : tokens) {
      const std::size_t key =
          to_index(token.word) % tiling.words_per_tile() * tiling.num_topics + to_index(token.topic);
      counts_.tiles[to_index(token.word) / tiling.words_per_tile()].push_back(
          {static_cast<std::uint16_t>(key), 1});
      ++counts_.topic_totals[to_index(token.topic)];
    }
    merger_.merge({}, counts_);  // Sorts and sums the cells.
  }

  void sample(Simd simd, std::uint64_t seed, WeightedCounts word_prior = {}) {
    sample_shard(simd, {counts_, priors_, word_prior}, seed, shard_, scratch_, changes_);
  }
  void merge() { merger_.merge({&changes_, 1}, counts_); }

 private:
  WordIds documents_;
  Priors priors_;
  Alone alone_;
  Shard shard_;
  TopicWordCounts counts_;
  CountChanges changes_;
  SamplerScratch scratch_;
  Merger merger_;
};

}  // namespace adlda
