#pragma once

#include "analysis/analyzer.h"
#include "base/thread_pool.h"
#include "categories/training_texts.h"

namespace adlda {

/// Fits a tagger for the analyzer's model. It learns from `texts`, from the model's seeds, and from the
/// labelled examples of any tagger that the model has. Returns null if `stop` is set meanwhile.
std::shared_ptr<const Tagger> fit_tagger(const TrainingTexts& texts, const Analyzer& analyzer,
                                         bool is_exhaustive, ThreadPool& threads,
                                         const std::atomic<bool>* stop, Messages& messages);

}  // namespace adlda
