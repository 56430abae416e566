#pragma once

#include <memory>

#include "counts/merge.h"
#include "model/trainer.h"
#include "train/settings.h"

namespace adlda {

/// What a trainer is made from. The corpus, and the counts that `setup` points to, must outlive it.
struct TrainerParts {
  const RunSettings& settings;
  const TrainerSetup& setup;
  const Corpus& corpus;
  MergeMethod merge;
  Workers workers;
  Messages& messages;
};

/// A row of the table of algorithms: what training needs to know of one.
struct Family {
  std::uint64_t default_sweeps;
  Storage storage;        // Of the tokenized corpus.
  bool has_minibatches;   // And so a step size, and few passes.
  bool has_whole_counts;  // In 32 bits, and merged by a MergeMethod.
  bool takes_seeds = false;
  bool has_one_topic = false;  // For each document. Its training mixes are then inferred.
  /// The length of a second phase, which begins when the likelihood converges, however many sweeps were asked
  /// for.
  std::uint64_t sweeps_after_convergence = 0;
  /// Whether initialization makes split-merge moves. Null for an algorithm that never stops at convergence.
  bool (*has_deep_init)(const CorpusTotals& corpus, const TrainerSetup& setup) = nullptr;
  std::unique_ptr<Trainer> (*make_trainer)(const TrainerParts& parts);
  /// About the most that this rank's trainer will need beyond the corpus.
  std::uint64_t (*memory)(const RunSettings& settings, const Corpus& corpus, ThreadPool& threads);
};

const Family& family_of(Algorithm algorithm);

}  // namespace adlda
