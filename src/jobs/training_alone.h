#pragma once

#include "jobs/training.h"

namespace adlda {

struct TrainedModel {
  TopicModel model;
  std::vector<Coherence> scores;  // By topic, on a sample of the training text. Empty without `eval_every`.
  std::uint64_t sweeps = 0;
};

/// A session in one process and without a run's folder, whose options it passes over. `earlier` is the model
/// to update, or null. Only with `eval_every` does it score the topics and look for copies.
TrainedModel train_alone(const TrainOptions& options, const TopicModel* earlier, Workers workers,
                         TrainingObserver& progress, Messages& messages);

}  // namespace adlda
