#pragma once

#include <atomic>

#include "run/metrics.h"
#include "train/settings.h"

namespace adlda {

/// Observers never communicate, so each rank may have another.
class TrainingObserver : public Messages {
 public:
  virtual void on_start(const RunSettings& /*settings*/, const CorpusSummary& /*corpus*/,
                        std::uint64_t /*sweeps_done*/) {}
  virtual void on_sweep(const SweepReport& /*report*/) {}
  virtual void on_checkpoint(const std::filesystem::path& /*file*/, double /*seconds*/) {}
};

struct TrainingResult {
  bool stopped = false;  // On request, at a checkpoint.
  std::uint64_t sweeps_done = 0;
  // Of a run that finished: each topic's top words, and their scores.
  WordLists topics;
  std::vector<Coherence> scores;
};

/// Collective. The whole job: reads, resumes, trains, evaluates, checkpoints and writes the model.
/// Once `stop` is set on any rank, the run saves after the sweep under way and returns.
TrainingResult run_training(const TrainOptions& options, const Cluster& cluster, Workers workers,
                            TrainingObserver& observer, const std::atomic<bool>& stop);

}  // namespace adlda
