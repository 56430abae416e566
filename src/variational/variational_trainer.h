#pragma once

#include <memory>

#include "base/simd.h"
#include "model/topic_model.h"
#include "model/trainer.h"
#include "variational/topic_parameters.h"

namespace adlda {

/// Update t, from 1, has the step `rate` (tau0 + t)^-kappa.
struct StepSchedule {
  double kappa = 0;
  double tau0 = 0;
  double rate = 1;

  double step(std::uint64_t update) const;
};

/// The defaults give batch variational Bayes: one minibatch, and a step of 1.
struct VariationalOptions {
  std::uint64_t minibatch = UINT64_MAX;
  StepSchedule schedule;
  EStepRule rule;
  StartingCounts start;  // If empty, it uses the warm start, or else random counts.
};

/// `corpus` and what `setup` points to must outlive the trainer.
std::unique_ptr<Trainer> make_variational_trainer(const Corpus& corpus, const TrainerSetup& setup,
                                                  VariationalOptions options, Workers workers);

/// An estimate of this rank's peak memory, beyond the corpus itself.
std::uint64_t variational_memory(const Corpus& corpus, std::size_t num_topics, std::uint64_t minibatch,
                                 std::size_t num_threads);

}  // namespace adlda
