#pragma once

#include "gibbs/chain.h"
#include "gibbs/histograms.h"

namespace adlda {

/// All that the likelihood and the priors need of a chain. Only rank 0's are filled.
struct ChainHistograms {
  DocumentHistograms documents;
  Histogram cells;
};

// Both are collective.
ChainHistograms tally_chain(Chain& chain, Workers workers);
void learn_priors(const Chain& chain, const ChainHistograms& tallied, LearnedPriors learned, Priors& priors,
                  Communicator& ranks);

}  // namespace adlda
