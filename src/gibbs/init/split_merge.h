#pragma once

#include "gibbs/chain.h"

namespace adlda {

/// Collective. A greedy split-merge move, in the spirit of Ueda, Nakano, Ghahramani and Hinton (2000). It is
/// a search and no Markov move, so only initialization makes it.
///
/// It merges the pairs of topics that lose least by it, `joined_share` times K of them, and gives the numbers
/// that this frees to halves of the topics that gain most by a split. Most pairs are thus split again, along
/// a better line. Single tokens would take hundreds of sweeps to make such a change. `documents` are the
/// chain's, and all their tokens have topics. `alpha`, unless null, follows the topics.
void split_merge_topics(Chain& chain, std::span<const Documents> documents, const Sharding& sharding,
                        double joined_share, double beta, std::vector<double>* alpha, std::uint64_t seed,
                        Workers workers);

/// About the most memory that a move takes for each token, on top of the chain.
constexpr double split_merge_bytes_per_token = 12;

}  // namespace adlda
