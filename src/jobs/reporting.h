#pragma once

#include "base/communicator.h"
#include "records/input.h"
#include "report/report.h"

namespace adlda {

// Both functions run on a single rank.

/// The scores, typical documents and timeline of the text of `input`.
ReportContents survey_corpus(const TopicModel& model, const Input& input, Workers workers,
                             Messages& messages);

/// The report's HTML. Without text it has no scores or documents. The training curve comes from the metrics
/// in the folder of `model_path`, if there are any.
std::string make_report(const TopicModel& model, const std::string& model_path, const Input& input,
                        Workers workers, Messages& messages);

}  // namespace adlda
