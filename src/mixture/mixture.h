#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "base/communicator.h"
#include "base/special_functions.h"
#include "model/model_counts.h"
#include "model/topic_model.h"

namespace adlda {

// A mixture of multinomials with one topic a document (Yin and Wang, 2014), in which a word counts once in a
// document, and with a weight u_w. With the topics' distributions integrated out,
//   p(z) is proportional to the product over k of  G(m_k + a) / G(T_k)  times that over w of  G(n_wk + b)^u_w
// G: the gamma function; m_k, n_wk: the documents of topic k, and those of them with word w;
// T_k: the sum over w of u_w (n_wk + b). With weights of 1 this is the Dirichlet-multinomial mixture.

/// Both are empirical, from clustering short texts with known labels.
struct MixturePriors {
  double size = 50;                   // a: strong, so that no topic takes all.
  double word = plain_mixture_prior;  // b
};

/// b for a new model of raw text. With its many rare words, V b pseudo-counts could outweigh a topic's own.
/// Any word would then be likelier in a larger topic, and a few topics would take all.
double mixture_prior_for(const Lexicon& lexicon, std::size_t num_topics);

/// What a shard samples against. It stays as it is during a sweep.
struct MixtureInput {
  Rows counts;                          // n_wk, with any prior counts. A shard needs only its own words'.
  std::span<const std::int64_t> sizes;  // m_k
  std::span<const float> weights;       // u_w
  MixturePriors priors{};
  std::span<const TopicId> closed_topics{};  // They have no documents, and get none.
  std::span<const double> masses{};          // T_k, for sampling.
};

/// ln G(`mass` + `length`) - ln G(`mass`)
inline double log_rising(double mass, double length) {
  constexpr double least_for_stirling = 100;  // Its error is then below 10^-8.
  if (mass < least_for_stirling) return log_gamma(mass + length) - log_gamma(mass);
  const double after = mass + length;
  return (mass - 0.5) * std::log(after / mass) + length * (std::log(after) - 1 - 1 / (12 * mass * after));
}

/// T_k
std::vector<double> topic_masses(const Rows& counts, std::span<const float> weights, double word_prior,
                                 std::size_t num_topics);
/// Collective. Each thread sums some of the words, in fixed point, so that their number does not matter.
std::vector<double> topic_masses(const RowsOf& counts_of, std::span<const float> weights, double word_prior,
                                 std::size_t num_topics, Workers workers);

/// ln p(z) for the documents alone, where `input.counts` include `prior_counts`.
double mixture_log_likelihood(const MixtureInput& input, WeightedCounts prior_counts);

}  // namespace adlda
