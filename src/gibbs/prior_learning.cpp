#include "gibbs/prior_learning.h"

#include "gibbs/dirichlet_multinomial.h"

namespace adlda {

ChainHistograms tally_chain(Chain& chain, Workers workers) {
  return {tally_documents(chain.shards(), chain.counts().tiling.num_topics, workers),
          workers.ranks.is_root() ? tally_cells(chain.counts()) : Histogram()};
}

void learn_priors(const Chain& chain, const ChainHistograms& tallied, LearnedPriors learned, Priors& priors,
                  Communicator& ranks) {
  Bytes message;
  if (ranks.is_root()) {
    if (learned.alpha) improve_alpha(tallied.documents, priors.alpha);
    if (learned.beta) improve_beta(chain.counts(), tallied.cells, priors.beta);
    put_array(message, priors.alpha);
    put_fixed(message, priors.beta);
  }
  ranks.broadcast(message);
  ByteReader in(message);
  priors = {in.array<double>(), in.fixed<double>()};
}

}  // namespace adlda
