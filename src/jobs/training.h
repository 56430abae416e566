#pragma once

#include <string>

#include "adlda/analysis.h"
#include "jobs/annotations.h"
#include "jobs/labelling.h"
#include "run/cluster.h"
#include "train/session.h"
#include "trends/change.h"

namespace adlda {

struct TrainingResult {
  WordLists topics;                  // Their top words.
  std::vector<Coherence> scores;     // By topic, if the run was evaluated.
  std::vector<TopicChange> changes;  // Of an update, on rank 0.
  Curation curation;
  std::uint64_t sweeps = 0;
  Ending ending = Ending::all_sweeps;
  std::optional<TopicModel> model{};   // Only if there is no run folder to save it in.
  std::vector<Category> categories{};  // Those that it learned, on rank 0.
};

/// Collective. Reads a corpus and trains a model on it.
///
/// With a run's folder, it resumes from there, checkpoints, and writes the model there. A request to stop
/// then throws StoppedOnRequest once all is saved. Without a folder it returns the model, and evaluates only
/// if the options ask for it.
TrainingResult run_training(const Input& input, TrainingExtras extras, const Cluster& cluster,
                            Workers workers, TrainingObserver& progress, Messages& messages,
                            const GivenLabels& labels = {});

/// Collective. Writes the training documents' topic mixes. Duplicates that were left out are inferred.
void write_training_mixes(const std::string& path, TrainingSession& session, const Annotations& annotations,
                          FileGuard& guard, Workers workers);

}  // namespace adlda
