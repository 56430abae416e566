#pragma once

#include "options/choices.h"

#include "base/stopwatch.h"
#include "cli/console.h"
#include "train/session.h"

namespace adlda {

/// Logs an evaluated sweep every few seconds. On a terminal it also keeps a live status line below the log.
class Progress final : public TrainingObserver, public Messages {
 public:
  Progress(Console& console, ProgressStyle style);

  void note(const std::string& text) override;
  void warn(const std::string& text) override { console_.warn(text); }
  void on_start(TrainingSession& session) override;
  void on_init_step(TrainingSession& session, const Initializer& initializer, bool stops) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  std::string pace(double sweeps_left) const;
  void log(const std::string& line);
  void show(const std::string& line);

  Console& console_;
  ProgressStyle style_;
  double tokens_ = 0;
  double sweep_seconds_ = 0;     // A moving average.
  double init_work_before_ = 0;  // In sweeps: the initialization done before this run resumed.
  bool has_logged_ = false;
  Stopwatch since_start_;
  Stopwatch since_line_;
  Stopwatch since_status_;
};

/// "42 s", "7 min 05 s", "3 h 20 min"
std::string as_duration(double seconds);

}  // namespace adlda
