#pragma once

#include "model/trainer.h"

namespace adlda {

/// One stage of initialization: a number of sweeps over a sample that has one document in every `one_in`.
/// Each sample contains the sample of the stage before, so the topic assignments carry over.
struct Stage {
  std::uint64_t one_in;
  std::uint64_t sweeps;
  double beta = 0;  // The topic-word prior during this stage.
  /// Whether the stage makes a split-merge move every few sweeps.
  bool splits_and_merges = false;
  /// Whether the stage estimates the priors: alpha every few sweeps, and both alpha and beta at its end. A
  /// prior that the run keeps fixed is not estimated.
  bool learns_priors = false;
};

/// How often split-merge moves are made, and how many topics each one changes. A checkpoint that stores no
/// schedule resumes with the defaults below, so changing them would change how such a run continues.
struct SplitMergeSchedule {
  /// The number of sweeps between split-merge moves, and also between updates of alpha.
  std::uint64_t interval = 5;
  /// The number of pairs of topics that one move merges, as a fraction of the number of topics.
  double merge_fraction = 0.3;
};

struct InitPlan {
  /// Empty if the corpus is so small that a sample would have too few tokens per topic.
  std::vector<Stage> stages;
  /// The document-topic prior that the stages use until one of them estimates it.
  std::vector<double> alpha;
  SplitMergeSchedule schedule{};
};

/// Chooses the stages that run before the first sweep of training. docs/sampler.md gives the rule.
InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup);

/// Returns true if `plan_initialization` chooses a deep plan, that is, one with split-merge moves. Such a
/// plan leaves the topics closer to convergence, so training needs fewer sweeps after it.
bool has_deep_init(const CorpusTotals& corpus, const TrainerSetup& setup);

/// Returns the largest fraction of the corpus that split-merge moves would work on, or 0 if the corpus does
/// not qualify for them. The memory estimate needs it, because the moves take extra memory for each token.
double split_merge_share(const CorpusTotals& corpus, std::size_t num_topics);

}  // namespace adlda
