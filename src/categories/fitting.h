#pragma once

#include "base/thread_pool.h"
#include "tagger/tagger.h"

namespace adlda {

/// Fits both classifiers of `tagger`, which has its categories and features. Cross-validation gives their
/// blend, the ceiling of the confidence and each category's figures. It returns early if `stop` is set.
void fit_classifiers(Tagger& tagger, const TrainingSet& training, ThreadPool& threads,
                     const std::atomic<bool>* stop);

}  // namespace adlda
