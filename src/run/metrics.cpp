#include "run/metrics.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <simdjson.h>

#include <fstream>

#include "train/session.h"

namespace adlda {
namespace {

std::string metrics_line(const SweepReport& report) {
  std::string line =
      fmt::format(R"({{"sweep": {}, "sample_seconds": {:.6g}, "merge_seconds": {:.6g}, "merge_bytes": {})",
                  report.sweep, report.cost.sample_seconds, report.cost.merge_seconds, report.merge_bytes);
  if (report.quality) {
    const Coherence& scores = report.quality->coherence;
    line += fmt::format(
        R"(, "log_likelihood_per_token": {}, "pmi": {}, "pmi_median": {}, "npmi": {}, "npmi_median": {})"
        R"(, "eval_seconds": {:.6g})",
        report.quality->log_likelihood_per_token, scores.pmi, scores.pmi_median, scores.npmi,
        scores.npmi_median, report.eval_seconds);
  }
  return line + "}\n";
}

/// The rewritten file is a new one, so a former owner that still has the old one open cannot reach it.
File reopen_metrics(const RunFolder& folder, std::uint64_t sweeps_done) {
  AtomicFile kept(folder.path() / metrics_file_name);
  for (const SweepReport& report : read_metrics(folder.path())) {
    if (report.sweep <= sweeps_done) kept.write(metrics_line(report));
  }
  folder.commit(kept);
  return {folder.path() / metrics_file_name, O_WRONLY | O_APPEND};
}

}  // namespace

void Metrics::on_start(TrainingSession& session) {
  on_root(ranks_, [&] { file_ = reopen_metrics(*folder_, session.sweeps_done()); });
}

void Metrics::on_sweep(TrainingSession& /*session*/, const SweepReport& report) {
  on_root(ranks_, [&] {
    folder_->check_owner();
    file_->write(metrics_line(report));
  });
}

std::vector<SweepReport> read_metrics(const std::filesystem::path& folder) {
  std::vector<SweepReport> reports;
  std::ifstream file(folder / metrics_file_name);
  simdjson::dom::parser parser;
  for (std::string text; std::getline(file, text);) {
    try {
      const simdjson::dom::element line = parser.parse(text);
      SweepReport report{
          line["sweep"], {line["sample_seconds"], line["merge_seconds"]}, line["merge_bytes"], {}, 0};
      if (line["pmi"].error() == simdjson::SUCCESS) {
        report.quality = {line["log_likelihood_per_token"],
                          {line["pmi"], line["pmi_median"], line["npmi"], line["npmi_median"], 0}};
        report.eval_seconds = line["eval_seconds"];
      }
      reports.push_back(report);
    } catch (const simdjson::simdjson_error&) {
      continue;
    }
  }
  return reports;
}

}  // namespace adlda
