#pragma once

#include "base/stopwatch.h"
#include "io/framed_file.h"
#include "run/run_folder.h"
#include "train/session.h"

namespace adlda {

/// A checkpoint's first frame. The trainer's state follows it.
struct CheckpointHeader {
  RunSettings settings;
  CorpusSummary corpus;
  std::uint64_t sweeps_done = 0;
  Priors priors;
  Sections sections{};  // The file's.
};

/// Saves a run as it goes, and resumes it. All calls but `is_due_to_save` are collective, and `folder` is
/// null on all ranks but 0.
class Checkpoints final : public TrainingObserver {
 public:
  /// Saves after every `every` sweeps, or else by the clock. During initialization it always goes by the
  /// clock. The last sweep is always saved.
  Checkpoints(const RunFolder* folder, std::optional<std::uint64_t> every, Communicator& ranks,
              Messages& messages)
      : folder_(folder), every_(every), ranks_(ranks), messages_(messages) {}

  /// The newest intact checkpoint, after a warning for each damaged one. Nothing if none was saved yet.
  std::optional<CheckpointHeader> find_newest();
  /// Gives `session` the state of the one that was found.
  void restore(const CheckpointHeader& header, TrainingSession& session);

  void on_start(TrainingSession& /*session*/) override { since_saving_.lap(); }
  bool is_due_to_save() const override;
  void on_init_step(TrainingSession& session, const Initializer& initializer, bool saves) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  Bytes newest_header();
  /// Writes a new one, then removes all others but the last good one.
  void save(TrainingSession& session);

  const RunFolder* folder_;
  std::optional<std::uint64_t> every_;
  Communicator& ranks_;
  Messages& messages_;
  std::filesystem::path last_good_;
  Sections found_sections_;
  Stopwatch since_saving_;
  double saving_seconds_ = 0;
};

}  // namespace adlda
