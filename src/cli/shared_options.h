#pragma once

#include "cli/flags.h"
#include "jobs/inference.h"
#include "jobs/training.h"
#include "model/priors.h"
#include "records/input.h"
#include "trends/timeline.h"

// The flags that several commands have.
namespace adlda {

constexpr Range topics_range{1, max_topics};
constexpr Range prior_range{0, max_prior, true};
constexpr Range sweeps_range{1, max_sweeps};
constexpr Range seed_range{0, 0x1p64};

Options reading_options(ReadOptions& read);
/// --time-column comes first.
Options time_options(ReadOptions& read, Period& period);
Options tokenizer_options(TextOptions& text);
Options filter_options(TextOptions& text);
Option weighting_option(TextOptions& text);
/// Those of `train` that `compare` has too.
Options schedule_options(TrainOptions& train);
Options inference_options(InferenceOptions& inference);

}  // namespace adlda
