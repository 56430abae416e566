#pragma once

#include "io/line_reader.h"
#include "model/topic_model.h"
#include "options/table.h"

namespace adlda {

constexpr double assumed_alpha = 0.1;
constexpr double assumed_beta = 0.01;

/// A count in a model file: a finite number that is not negative.
double model_count_from(std::string_view field, const LineReader& lines);

/// Validates an imported model and sets its priors. `lines` supplies the file name for errors.
void finish_import(TopicModel& model, const Options& options, const LineReader& lines);

}  // namespace adlda
