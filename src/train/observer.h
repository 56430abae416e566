#pragma once

#include <optional>

#include "evaluate/coherence.h"
#include "model/trainer.h"

namespace adlda {

struct SweepQuality {
  double log_likelihood_per_token = 0;
  Coherence coherence;
};

struct SweepReport {
  std::uint64_t sweep = 0;
  SweepCost cost;
  std::uint64_t merge_bytes = 0;
  std::optional<SweepQuality> quality;
  double eval_seconds = 0;
  bool is_last = false;  // The run is done, or stops here on request.
  bool saves = false;    // It is the last, or an observer is due to save.
};

class TrainingSession;

/// Checkpoints, metrics and progress. One that communicates, or can fail, must be on every rank and fail on
/// all.
class TrainingObserver {
 public:
  virtual ~TrainingObserver() = default;
  virtual void on_start(TrainingSession& /*session*/) {}
  /// Not collective. If any rank's is due, all are told to save after the step or sweep.
  virtual bool is_due_to_save() const { return false; }
  /// After each step of the trainer's initialization, if it has one. `saves` also if the run stops here.
  virtual void on_init_step(TrainingSession& /*session*/, const Initializer& /*initializer*/,
                            bool /*saves*/) {}
  virtual void on_sweep(TrainingSession& /*session*/, const SweepReport& /*report*/) {}
};

}  // namespace adlda
