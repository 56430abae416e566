#pragma once

#include <memory>

#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/trainer.h"

namespace adlda {

/// So many of the mixture's first sweeps are LDA's. From nothing, it finds far poorer topics.
constexpr std::uint64_t mixture_lda_sweeps = 150;
constexpr std::uint64_t mixture_default_sweeps = 200;

/// `lda` makes the first sweeps, and each document then starts in its largest topic. `corpus` and what
/// `setup` points to must outlive the trainer.
std::unique_ptr<Trainer> make_mixture_trainer(std::unique_ptr<Trainer> lda, const Corpus& corpus,
                                              TrainerSetup setup, MergeMethod method, Workers workers);

}  // namespace adlda
