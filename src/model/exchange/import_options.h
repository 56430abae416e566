#pragma once

#include <optional>
#include <string>

#include "io/line_reader.h"
#include "model/topic_model.h"

namespace adlda {

/// What other tools' model files do not say.
struct ImportOptions {
  std::optional<std::size_t> topics;
  std::optional<double> alpha;
  std::optional<double> beta;
  std::string vocabulary_file;
  std::string encoding = "UTF-8";
};

constexpr double assumed_alpha = 0.1;
constexpr double assumed_beta = 0.01;

/// A count in a model file: a finite number that is not negative.
double model_count_from(std::string_view field, const LineReader& lines);

/// Gives an imported model its priors, once its counts are whole. `lines` is blamed for one without any.
void finish_import(TopicModel& model, const ImportOptions& options, const LineReader& lines);

}  // namespace adlda
