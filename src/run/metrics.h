#pragma once

#include <optional>
#include <vector>

#include "evaluate/coherence.h"
#include "model/trainer.h"
#include "run/run_folder.h"

namespace adlda {

struct SweepQuality {
  double log_likelihood_per_token = 0;
  Coherence coherence;
};

/// One line of metrics.jsonl.
struct SweepReport {
  std::uint64_t sweep = 0;
  SweepCost cost;
  std::uint64_t merge_bytes = 0;
  std::optional<SweepQuality> quality;
  double eval_seconds = 0;
};

class MetricsFile {
 public:
  /// Keeps the lines up to `sweeps_done`: later sweeps are about to be done again.
  MetricsFile(const RunFolder& folder, std::uint64_t sweeps_done);

  void append(const SweepReport& report);
  /// Before a checkpoint, so that it never counts sweeps whose lines a crash has lost.
  void sync() { file_.sync(); }

 private:
  const RunFolder& folder_;
  File file_;
};

/// The whole lines of a run's metrics, if it has any. A crash may have cut the last one short.
std::vector<SweepReport> read_metrics(const std::filesystem::path& folder);

}  // namespace adlda
