#pragma once

#include "base/framed_file.h"
#include "model/trainer.h"
#include "run/run_folder.h"
#include "train/settings.h"

namespace adlda {

/// A checkpoint's first frame. The trainer's state follows it.
struct CheckpointHeader {
  RunSettings settings;
  CorpusSummary corpus;
  std::uint64_t sweeps_done = 0;
  Priors priors;
};

/// A run's checkpoints. All calls are collective, and `folder` is null on all ranks but 0.
class Checkpoints {
 public:
  Checkpoints(const RunFolder* folder, Communicator& ranks) : folder_(folder), ranks_(ranks) {}

  /// The newest one that is whole, with a warning for each that is not. Nothing if the run has not saved yet.
  std::optional<CheckpointHeader> find_newest(Messages& messages);
  /// Gives `trainer` the state of the one that was found.
  void restore(Trainer& trainer);
  /// Writes a new one, then removes all others but the last good one.
  std::filesystem::path save(const CheckpointHeader& header, Trainer& trainer);

 private:
  Bytes newest_header(Messages& messages);

  const RunFolder* folder_;
  Communicator& ranks_;
  std::filesystem::path last_good_;
};

}  // namespace adlda
