#pragma once

#include "jobs/evaluation.h"
#include "jobs/training.h"

namespace adlda {

struct ComparedRun {
  std::string name;
  Algorithm algorithm{};
  Weighting weighting{};
  std::size_t topics = 0;
  double seconds = 0;
  Evaluation evaluation;
  std::vector<std::pair<double, double>> curve;  // Seconds and NPMI.
  WordLists top_topics;                          // Those most like the first run's largest.
  /// Set only when several K are compared, and only for the first algorithm and weighting.
  std::optional<std::size_t> good_topics;
  std::string recommendation;  // The reason, on the run with the recommended K.
};

/// Collective. Trains and scores every combination, resuming from the folder, and writes comparison.json and
/// comparison.html there. May throw StoppedOnRequest. Only rank 0 gets the times.
std::vector<ComparedRun> run_comparison(Input input, const Cluster& cluster, Workers workers,
                                        TrainingObserver& progress, Messages& messages);

Json comparison_json(const std::vector<ComparedRun>& runs);

}  // namespace adlda
