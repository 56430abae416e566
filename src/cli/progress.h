#pragma once

#include "base/choices.h"

#include "base/stopwatch.h"
#include "cli/console.h"
#include "train/session.h"

namespace adlda {

/// Logs an evaluated sweep every few seconds. On a terminal it also keeps a live status line below the log.
class Progress final : public TrainingObserver, public Messages {
 public:
  /// An update runs daily, so it logs its steps only if a style is named.
  Progress(Console& console, const Options& options);

  /// A note that even an update logs.
  void say(const std::string& text);
  void note(const std::string& text) override;
  /// It is logged only if a style is named.
  void detail(const std::string& text) override;
  void warn(const std::string& text) override { console_.warn(text); }
  void on_start(TrainingSession& session) override;
  void on_init_step(TrainingSession& session, const Initializer& initializer, bool saves) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  std::string pace(double sweeps_left) const;
  void log(const std::string& line);
  void show(const std::string& line);

  Console& console_;
  ProgressStyle style_;
  bool is_style_named_;
  bool is_quiet_;
  bool shows_pmi_;
  double tokens_ = 0;
  double sweep_seconds_ = 0;     // A moving average.
  double init_work_before_ = 0;  // In sweeps: the initialization done before this run resumed.
  bool has_logged_ = false;
  Stopwatch since_start_;
  Stopwatch since_line_;
  Stopwatch since_status_;
};

/// An update's text lacks most topics' words, so PMI over it would say nothing of them.
inline bool shows_pmi(const Options& options) { return !options.has(opt::from) || options.has(opt::test); }

/// "42 s", "7 min 05 s", "3 h 20 min"
std::string as_duration(double seconds);

}  // namespace adlda
