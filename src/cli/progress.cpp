#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "base/strings.h"
#include "mpi_world.h"

namespace adlda {

Progress::Progress(Console& console, ProgressStyle style) : console_(console), style_(style) {
  // Under mpirun a rank always sees a terminal, even when the output goes to a file.
  if (style_ == ProgressStyle::automatic) {
    style_ =
        ::isatty(STDERR_FILENO) != 0 && !started_by_launcher() ? ProgressStyle::live : ProgressStyle::lines;
  }
}

void Progress::note(const std::string& text) {
  if (style_ != ProgressStyle::none) console_.note(text);
}

void Progress::on_start(TrainingSession& session) {
  const RunSettings& settings = session.settings();
  const std::uint64_t sweeps_done = session.sweeps_done();
  sweeps_ = settings.sweeps;
  tokens_ = session.corpus().totals.tokens;
  sweep_seconds_ = 0;
  has_logged_ = false;
  since_line_.lap();
  note(fmt::format("{}, {}, {}{}", name_of(settings.algorithm), counted(settings.topics, "topic"),
                   counted(sweeps_, "sweep"),
                   sweeps_done > 0 ? fmt::format("; resuming after sweep {}", sweeps_done) : ""));
}

void Progress::on_sweep(TrainingSession& /*session*/, const SweepReport& report) {
  const double seconds = std::max(report.cost.sample_seconds + report.cost.merge_seconds, 1e-9);
  const bool afresh = sweep_seconds_ == 0 || report.sweep == 2;  // Sweep 1 includes the start.
  sweep_seconds_ = afresh ? seconds : 0.8 * sweep_seconds_ + 0.2 * seconds;
  std::string line = fmt::format("sweep {:>{}}/{}", report.sweep, std::to_string(sweeps_).size(), sweeps_);
  if (report.sweep > 1 || sweeps_ == 1) {
    line += fmt::format("  {:6.2f}M tokens/s  {:>11} left", tokens_ / sweep_seconds_ / 1e6,
                        as_duration(sweep_seconds_ * static_cast<double>(sweeps_ - report.sweep)));
  }
  const double silence = since_line_.seconds();
  if (report.quality ? !has_logged_ || silence > 3 || report.sweep == sweeps_ : silence > 30) {
    if (report.quality) {
      const Coherence& scores = report.quality->coherence;
      line +=
          fmt::format("  LL/token {:.4f}  PMI {:.3f} (median {:.3f})  NPMI {:.3f}",
                      report.quality->log_likelihood_per_token, scores.pmi, scores.pmi_median, scores.npmi);
    }
    note(line);
    has_logged_ = true;
    since_line_.lap();
  } else if (style_ == ProgressStyle::live && since_status_.seconds() > 0.1) {
    console_.status(line);
    since_status_.lap();
  }
}

std::string as_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace adlda
