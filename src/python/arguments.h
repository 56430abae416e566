#pragma once

#include "jobs/reporting.h"
#include "jobs/text_recommendation.h"
#include "jobs/training.h"
#include "model/editing.h"
#include "python/call.h"

// The options of the jobs, from a dictionary of Python's arguments. What is None or absent keeps its default,
// and what is wrong raises an error that names the argument.
namespace adlda {

/// `paths` has the files, and the names in `supplied`, which the call's host has.
ReadOptions read_arguments(const nb::dict& given, Call& call);
TextOptions text_arguments(const nb::dict& given);
TrainOptions train_arguments(const nb::dict& given, Call& call);
/// Also for `trends` and the typical documents.
ReportOptions report_arguments(const nb::dict& given, Call& call);
TextRecommendOptions recommend_arguments(const nb::dict& given, Call& call);
Edits edit_arguments(const nb::dict& given);
std::size_t words_argument(const nb::dict& given, double least, double most);

}  // namespace adlda
