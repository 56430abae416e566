#pragma once

#include "gibbs/chain.h"

namespace adlda {

/// Collective. A chain whose topics have already formed on a sample of the documents, where sweeps are cheap.
/// The other documents' tokens have no topic yet: the first sweep places each given all that went before.
/// Adds the time spent merging to `merge_seconds`.
Chain start_from_pilot(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                       double& merge_seconds);

}  // namespace adlda
