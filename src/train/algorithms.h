#pragma once

#include <memory>

#include "model/trainer.h"
#include "train/settings.h"

namespace adlda {

/// The priors that a new run starts from, and which of them it learns. `earlier` may be null.
TrainerSetup starting_setup(const RunSettings& settings, const TopicModel* earlier);

/// `corpus` and what `setup` points to must outlive the trainer.
std::unique_ptr<Trainer> make_trainer(const RunSettings& settings, TrainerSetup setup, const Corpus& corpus,
                                      MergeMethod merge, Workers workers, Messages& messages);

/// About the most that this rank will need beyond the corpus.
std::uint64_t training_memory(const RunSettings& settings, const Corpus& corpus, std::size_t num_threads);

/// Throws if no document has a word.
void check_trainable(const Corpus& corpus, const ReadOptions& read);

/// The model as it stands, but for its counts.
TopicModel model_head(const RunSettings& settings, const Corpus& corpus, const Trainer& trainer);
TopicModel whole_model(const RunSettings& settings, const Corpus& corpus, const Trainer& trainer);

}  // namespace adlda
