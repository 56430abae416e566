#pragma once

#include "model/trainer.h"

namespace adlda {

/// Some sweeps over one document in `one_in`, among them all of the stage before.
struct Stage {
  std::uint64_t one_in;
  std::uint64_t sweeps;
  double beta;
  bool splits_and_merges = false;  // The topics, every few sweeps.
  bool learns = false;             // Those priors that the run learns: alpha as often, and beta at the end.
};

struct InitPlan {
  std::vector<Stage> stages;  // None for a corpus that is too small to take a sample of.
  std::vector<double> alpha;  // Until a stage learns it.
};

/// docs/sampler.md says why it is as it is.
InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup);

/// Whether that plan mends the topics, and so leaves little for the sweeps to do.
bool has_deep_init(const CorpusTotals& corpus, const TrainerSetup& setup);

/// The largest share of the corpus that free topics would be mended on. It may be 0.
double split_merge_share(const CorpusTotals& corpus, std::size_t num_topics);

}  // namespace adlda
