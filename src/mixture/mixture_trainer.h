#pragma once

#include <memory>

#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/trainer.h"

namespace adlda {

/// The first sweeps are LDA's, until it converges or has made this many. From nothing, the mixture finds far
/// poorer topics.
constexpr std::uint64_t mixture_lda_sweeps = 150;
/// A finished model has had this many sweeps after those.
constexpr std::uint64_t mixture_own_sweeps = 50;

/// `lda` makes the first sweeps, and each document then starts in its largest topic. `corpus` and what
/// `setup` points to must outlive the trainer.
std::unique_ptr<Trainer> make_mixture_trainer(std::unique_ptr<Trainer> lda, const Corpus& corpus,
                                              TrainerSetup setup, MergeMethod method, Workers workers);

}  // namespace adlda
