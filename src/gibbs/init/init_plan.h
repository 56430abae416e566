#pragma once

#include "model/trainer.h"

namespace adlda {

/// Sweeps over a sample of one document in `one_in`. The sample includes that of the stage before.
struct Stage {
  std::uint64_t one_in;
  std::uint64_t sweeps;
  double beta;
  bool splits_and_merges = false;  // Whether split-merge moves are made every few sweeps.
  bool learns = false;             // Whether it learns alpha as it goes and beta at its end, if the run does.
};

/// The defaults are those of a checkpoint that stores no pace.
struct Pace {
  std::uint64_t interval = 5;  // Sweeps between split-merge moves, and between the steps that learn alpha.
  double joined_share = 0.3;   // The pairs that a move joins, as a share of the topics.
};

struct InitPlan {
  std::vector<Stage> stages;  // None for a corpus that is too small to take a sample of.
  std::vector<double> alpha;  // Until a stage learns it.
  Pace pace{};
};

/// The stages before the first sweep. docs/sampler.md gives the reasons for each kind of plan.
InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup);

/// Whether that plan has split-merge moves, and so leaves little for the sweeps to do.
bool has_deep_init(const CorpusTotals& corpus, const TrainerSetup& setup);

/// The largest share of the corpus that split-merge moves would work on. It may be 0.
double split_merge_share(const CorpusTotals& corpus, std::size_t num_topics);

}  // namespace adlda
