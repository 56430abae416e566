#pragma once

#include "base/communicator.h"
#include "corpus/read_options.h"
#include "report/report.h"

namespace adlda {

struct ReportOptions {
  std::string model;
  ReadOptions read;  // With no paths, the page has no scores and no documents.
  std::string out;
  Period period = Period::day;
  std::string title;
  std::optional<Language> language;
};

/// In one process.
void write_report(const ReportOptions& options, Workers workers, Messages& messages);

}  // namespace adlda
