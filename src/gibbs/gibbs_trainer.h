#pragma once

#include <memory>

#include "counts/merge.h"
#include "model/trainer.h"

namespace adlda {

/// `corpus` and what `setup` points to must outlive the trainer.
std::unique_ptr<Trainer> make_gibbs_trainer(const Corpus& corpus, TrainerSetup setup, MergeMethod method,
                                            Workers workers, Messages& messages);

/// About the most that this rank will need beyond the corpus itself.
std::uint64_t gibbs_memory(const Corpus& corpus, std::size_t num_topics, ThreadPool& threads,
                           bool may_split_merge);

}  // namespace adlda
