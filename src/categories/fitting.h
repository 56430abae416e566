#pragma once

#include "base/thread_pool.h"
#include "tagger/tagger.h"

namespace adlda {

/// Fits both classifiers of `tagger`, whose categories and features must already be set. Cross-validation
/// then gives the calibration that blends them, the ceiling of the confidence, and each category's precision,
/// recall and share. Returns early if `stop` is set.
void fit_classifiers(Tagger& tagger, const TrainingSet& training, ThreadPool& threads,
                     const std::atomic<bool>* stop);

}  // namespace adlda
