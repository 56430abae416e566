#pragma once

#include <optional>
#include <vector>

#include "run/run_folder.h"
#include "train/observer.h"

namespace adlda {

/// Writes metrics.jsonl, a line for each sweep. `folder` is null on all ranks but 0.
class Metrics final : public TrainingObserver {
 public:
  Metrics(const RunFolder* folder, Communicator& ranks) : folder_(folder), ranks_(ranks) {}

  /// Drops the lines of sweeps after the checkpoint, which are about to be repeated.
  void on_start(TrainingSession& session) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  const RunFolder* folder_;
  Communicator& ranks_;
  std::optional<File> file_;
};

/// The whole lines of a run's metrics, if it has any. A crash may have cut the last one short.
std::vector<SweepReport> read_metrics(const std::filesystem::path& folder);

}  // namespace adlda
