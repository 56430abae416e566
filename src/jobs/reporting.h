#pragma once

#include "base/communicator.h"
#include "records/input.h"
#include "report/report.h"

namespace adlda {

struct ReportOptions {
  std::string model;
  ReadOptions read;  // With no paths, the page has no scores and no documents.
  std::string out;
  Period period = Period::day;
  std::string title;
  std::optional<Language> language;
  TypicalDocuments typical;  // Empty: it says how many to keep.
};

// Both are for one process.

/// Adds to `facts` the scores, typical documents and timeline of the options' corpus.
void survey_corpus(const TopicModel& model, const ReportOptions& options, ReportFacts& facts, Workers workers,
                   Messages& messages);
void write_report(const ReportOptions& options, Workers workers, Messages& messages);

}  // namespace adlda
