#include "run/metrics.h"

#include <fcntl.h>

#include <fstream>

#include "base/json.h"
#include "train/session.h"

namespace adlda {
namespace {

std::string metrics_line(const SweepReport& report) {
  constexpr int time_digits = 6;
  Json line{{"sweep", report.sweep},
            {"sample_seconds", rounded(report.cost.sample_seconds, time_digits)},
            {"merge_seconds", rounded(report.cost.merge_seconds, time_digits)},
            {"merge_bytes", report.merge_bytes}};
  if (report.quality) {
    const Coherence& scores = report.quality->coherence;
    line.update({{"log_likelihood_per_token", report.quality->log_likelihood_per_token},
                 {"pmi", scores.pmi},
                 {"pmi_median", scores.pmi_median},
                 {"npmi", scores.npmi},
                 {"npmi_median", scores.npmi_median},
                 {"eval_seconds", rounded(report.eval_seconds, time_digits)}});
  }
  return json_text(line);
}

/// Rewrites the metrics as a new file, so that a former owner with the old one still open cannot write to it.
File reopen_metrics(const RunFolder& folder, std::uint64_t sweeps_done) {
  AtomicFile kept(folder.path() / metrics_file_name, folder.guard());
  for (const SweepReport& report : read_metrics(folder.path())) {
    if (report.sweep <= sweeps_done) kept.write(metrics_line(report));
  }
  folder.commit(kept);
  return {folder.path() / metrics_file_name, O_WRONLY | O_APPEND};
}

}  // namespace

void Metrics::on_start(TrainingSession& session) {
  run_on_root(ranks_, [&] { file_ = reopen_metrics(*folder_, session.sweeps_done()); });
}

void Metrics::on_sweep(TrainingSession& /*session*/, const SweepReport& report) {
  run_on_root(ranks_, [&] {
    folder_->check_owner();
    file_->write(metrics_line(report));
  });
}

std::vector<SweepReport> read_metrics(const std::filesystem::path& folder) {
  std::vector<SweepReport> reports;
  std::ifstream file(folder / metrics_file_name);
  for (std::string text; std::getline(file, text);) {
    try {
      Json line = Json::parse(text);
      SweepReport report{
          line["sweep"], {line["sample_seconds"], line["merge_seconds"]}, line["merge_bytes"], {}, 0};
      if (line.contains("pmi")) {
        report.quality = {line["log_likelihood_per_token"],
                          {line["pmi"], line["pmi_median"], line["npmi"], line["npmi_median"], 0}};
        report.eval_seconds = line["eval_seconds"];
      }
      reports.push_back(report);
    } catch (const Json::exception&) {
      continue;
    }
  }
  return reports;
}

}  // namespace adlda
