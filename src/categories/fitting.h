#pragma once

#include "base/thread_pool.h"
#include "tagger/tagger.h"

namespace adlda {

/// Fits both classifiers of `tagger`, which has its categories and cues. Cross-validation gives their blend,
/// the ceiling of the confidence and each category's figures. It returns early if `stop` is set.
void teach(Tagger& tagger, const Lesson& lesson, ThreadPool& threads, const std::atomic<bool>* stop);

}  // namespace adlda
