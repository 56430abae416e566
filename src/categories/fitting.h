#pragma once

#include "base/thread_pool.h"
#include "tagger/tagger.h"

namespace adlda {

/// Fits both classifiers of `tagger`, whose categories and features must already be set. Cross-validation
/// then gives the calibration that blends them, the ceiling of the confidence, and each category's figures.
/// Examples that stand in for the posts of an `earlier` tagger are never held out: what that tagger found on
/// the posts themselves counts instead. Returns early if `stop` is set.
void fit_classifiers(Tagger& tagger, TrainingSet& training, const Tagger* earlier, ThreadPool& threads,
                     const std::atomic<bool>* stop);

struct FittingSize {
  std::size_t num_categories = 0;
  std::size_t num_labelled = 0;
  std::size_t num_unlabelled = 0;
  std::size_t num_features = 0;
};
/// About the most memory that `fit_classifiers` takes.
std::uint64_t fitting_memory(const FittingSize& size, std::size_t num_threads);

}  // namespace adlda
