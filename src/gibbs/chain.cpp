#include "gibbs/chain.h"

#include "base/random.h"
#include "base/stopwatch.h"
#include "gibbs/dirichlet_multinomial.h"

namespace adlda {

Chain::Chain(std::span<const Documents> documents, const Sharding& sharding, Tiling tiling,
             MergeMethod method, Workers workers)
    : sharding_(sharding),
      workers_(workers),
      scratch_(workers.threads.size()),
      counts_(tiling),
      merger_(method, workers) {
  run_on_all_ranks(workers.ranks, [&] {
    shards_ = make_each(workers.threads, documents.size(), [&](std::size_t local) {
      return Shard(documents[local], tiling, Shard::default_longest_short(tiling.num_topics));
    });
    changes_ = make_each(workers.threads, shards_.size(),
                         [&](std::size_t local) { return shards_[local].make_changes(); });
  });
}

SweepCost Chain::sweep(const TrainerSetup& setup, std::uint64_t seed) {
  Stopwatch clock;
  const SweepInput input{counts_, setup.priors, setup.word_prior};
  workers_.threads.for_each(shards_.size(), [&](std::size_t local, std::size_t worker) {
    if (!scratch_[worker]) scratch_[worker].emplace(counts_.tiling.num_topics);
    sample_shard(setup.simd, input, combine(seed, sharding_.shard_at(local)), shards_[local],
                 *scratch_[worker], changes_[local]);
  });
  const double sample_seconds = clock.lap();
  merger_.merge(changes_, counts_);
  return {sample_seconds, clock.lap()};
}

void Chain::recount() {
  workers_.threads.for_each(
      shards_.size(), [&](std::size_t local, std::size_t) { shards_[local].count_tokens(changes_[local]); });
  for (std::vector<Cell>& tile : counts_.tiles) tile.clear();
  std::ranges::fill(counts_.topic_totals, 0);
  merger_.merge(changes_, counts_);
}

ChainHistograms tally_chain(Chain& chain, Workers workers) {
  return tally_counts(chain.shards(), chain.counts(), workers);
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
