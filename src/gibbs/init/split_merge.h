#pragma once

#include "gibbs/chain.h"

namespace adlda {

/// Collective. Makes one greedy split-merge move, in the spirit of Ueda, Nakano, Ghahramani and Hinton
/// (2000). The move is a search step that does not preserve the posterior, so it is used only during
/// initialization.
///
/// It first merges up to ceil(`merge_fraction` * K) pairs of topics, choosing those that lose the least
/// leave-one-out likelihood. It then splits the same number of topics, choosing those that gain the most, and
/// gives the second half of each a topic number that a merge has freed. A merged pair can be split too, and
/// most are, which divides their tokens better than before. Resampling one token at a time would take
/// hundreds of sweeps to make such a change.
///
/// `documents` must be those that the chain was built from, and every token must already have a topic. If
/// `alpha` is not null, its values are merged and split along with the topics.
void split_merge_topics(Chain& chain, std::span<const Documents> documents, const Sharding& sharding,
                        double merge_fraction, double beta, std::vector<double>* alpha, std::uint64_t seed,
                        Workers workers);

/// An estimate of the peak memory that a move needs per token, in addition to the memory of the chain.
constexpr double split_merge_bytes_per_token = 12;

}  // namespace adlda
