#include "cli/progress.h"

#include <unistd.h>

#include <cmath>
#include <ctime>

#include "base/strings.h"
#include "mpi_world.h"

namespace adlda {
namespace {

// The least seconds between log lines, for sweeps with a score and for those without.
constexpr double scored_interval = 3;
constexpr double unscored_interval = 30;

std::string time_of_day() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  ::localtime_r(&now, &local);
  return fmt::format("{:02}:{:02}:{:02}", local.tm_hour, local.tm_min, local.tm_sec);
}

}  // namespace

Progress::Progress(Console& console, const Options& options)
    : console_(console),
      style_(options[opt::progress]),
      is_style_named_(style_ != ProgressStyle::automatic),
      is_quiet_(options.has(opt::from) && !is_style_named_),
      shows_pmi_(shows_pmi(options)) {
  // Under mpirun a rank always sees a terminal, even when the output goes to a file.
  if (style_ == ProgressStyle::automatic) {
    style_ =
        ::isatty(STDERR_FILENO) != 0 && !started_by_launcher() ? ProgressStyle::live : ProgressStyle::lines;
  }
}

void Progress::note(const std::string& text) {
  if (!is_quiet_) say(text);
}

void Progress::detail(const std::string& text) {
  if (is_style_named_) say(text);
}

void Progress::say(const std::string& text) {
  if (style_ != ProgressStyle::none) console_.note(text);
}

void Progress::on_start(TrainingSession& session) {
  const RunSettings& settings = session.settings();
  const std::uint64_t sweeps_done = session.sweeps_done();
  const Initializer* const initializer = session.trainer().initializer();
  init_work_before_ = initializer != nullptr ? initializer->work_done() : 0;
  tokens_ = session.corpus().totals.tokens;
  sweep_seconds_ = 0;
  has_logged_ = false;
  since_start_.lap();
  since_line_.lap();
  if (is_quiet_ && sweeps_done == 0 && init_work_before_ == 0) return;
  say(fmt::format("{}, {}, {}{}{}", name_of(settings.algorithm), counted(settings.topics, "topic"),
                  session.stops_at_convergence() ? "at most " : "", counted(settings.sweeps, "sweep"),
                  sweeps_done > 0         ? fmt::format("; resuming after sweep {}", sweeps_done)
                  : init_work_before_ > 0 ? "; resuming during initialization"
                                          : ""));
}

std::string Progress::pace(double sweeps_left) const {
  return fmt::format("{:5.1f}M tokens/s {:>11} left", tokens_ / sweep_seconds_ / 1e6,
                     as_duration(sweep_seconds_ * sweeps_left));
}

void Progress::log(const std::string& line) {
  say(time_of_day() + ' ' + line);
  since_line_.lap();
}

void Progress::show(const std::string& line) {
  if (style_ != ProgressStyle::live || since_status_.seconds() < 0.1) return;
  console_.status(line);
  since_status_.lap();
}

void Progress::on_init_step(TrainingSession& session, const Initializer& initializer, bool /*saves*/) {
  const double done = initializer.work_done();
  const double left = initializer.work_left();
  sweep_seconds_ = std::max(since_start_.seconds(), 1e-9) / (done - init_work_before_);
  const std::string line = fmt::format("initializing {:3.0f}% {}", 100 * done / (done + left),
                                       pace(left + static_cast<double>(session.expected_sweeps())));
  since_line_.seconds() > unscored_interval ? log(line) : show(line);
}

void Progress::on_sweep(TrainingSession& session, const SweepReport& report) {
  const double seconds = std::max(report.cost.sample_seconds + report.cost.merge_seconds, 1e-9);
  const bool afresh = sweep_seconds_ == 0 || report.sweep <= 2;  // Sweep 1 includes initialization.
  sweep_seconds_ = afresh ? seconds : 0.8 * sweep_seconds_ + 0.2 * seconds;
  const std::uint64_t sweeps = session.expected_sweeps();
  const bool is_end = report.sweep == sweeps;
  std::string line = fmt::format("sweep {:>{}}/{}{}", report.sweep, std::to_string(sweeps).size(),
                                 session.stops_at_convergence() && !is_end ? "~" : "", sweeps);
  if (report.sweep > 1 || is_end) line += ' ' + pace(static_cast<double>(sweeps - report.sweep));
  const double silence = since_line_.seconds();
  if (report.quality && !is_quiet_ ? has_logged_ && silence < scored_interval && !is_end
                                   : silence < unscored_interval)
    return show(line);
  if (report.quality) line += fmt::format("  LL {:.3f}", report.quality->log_likelihood_per_token);
  if (report.quality && shows_pmi_) line += fmt::format("  PMI {:.2f}", report.quality->coherence.pmi);
  log(line);
  has_logged_ = true;
}

std::string as_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace adlda
