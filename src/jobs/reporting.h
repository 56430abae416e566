#pragma once

#include "base/communicator.h"
#include "records/input.h"
#include "report/report.h"

namespace adlda {

// Both are for one process.

/// The scores, typical documents and timeline of the text of `input`.
ReportFacts survey_corpus(const TopicModel& model, const Input& input, Workers workers, Messages& messages);

/// The page. Without text it has no scores or documents. The folder of `model_path`, if there is one, gives
/// the curve of training.
std::string make_report(const TopicModel& model, const std::string& model_path, const Input& input,
                        Workers workers, Messages& messages);

}  // namespace adlda
