#pragma once

#include "gibbs/chain.h"

namespace adlda {

// Both are collective, add the time spent merging to `merge_seconds`, and throw StoppedOnRequest.

/// A chain whose topics have already formed on a sample of the documents, where sweeps are cheap.
/// The other documents' tokens have no topic yet: the first sweep places each given all that went before.
Chain start_from_pilot(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                       double& merge_seconds);

/// A chain whose tokens have found their topics under the whole of the setup's warm start.
Chain start_warm(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                 double& merge_seconds);

}  // namespace adlda
