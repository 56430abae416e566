#include "recommend/clicks/fitting.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace adlda {
namespace {

/// A signal's share of all the weights is tried at these values, while the others keep their proportions.
constexpr std::array tried_shares{0.0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8};
constexpr int max_ascent_rounds = 4;
/// The weights are the mean of fits to this many parts of the queries. The gain has many small peaks, and one
/// fit to all the queries would climb one of them by chance.
constexpr std::size_t num_fits = 4;
/// Text and popularity keep at least this weight, since only the one finds a post without clicks, and only
/// the other serves a new user.
constexpr double least_kept_weight = 0.005;

/// Scales the weights to a sum of 1, and gives text and popularity the least that they keep.
Signals usable(Signals weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = sum > 0 ? weight / sum : 0;
  for (const Signal kept : {Signal::text, Signal::popularity})
    weights[to_index(kept)] = std::max(weights[to_index(kept)], least_kept_weight);
  return weights;
}

Signals with_share(Signals weights, std::size_t signal, double share) {
  weights[signal] = 0;
  const double rest = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight *= rest > 0 ? (1 - share) / rest : 0;
  weights[signal] = share;
  return usable(weights);
}

double gain_of(const Signals& weights, std::span<const ValidationQuery> queries) {
  double sum = 0;
  std::vector<float> scores;
  for (const ValidationQuery& query : queries) {
    scores.assign(query.signals[0].size(), 0);
    for (std::size_t signal = 0; signal < weights.size(); ++signal) {
      const auto weight = static_cast<float>(weights[signal]);
      const float* const values = query.signals[signal].data();
      for (std::size_t at = 0; at < scores.size() && weight > 0; ++at) scores[at] += weight * values[at];
    }
    for (const float own : std::span(scores).first(query.hits)) {
      std::uint32_t place = 0;  // A hit loses its ties.
      for (const float other : scores) place += other >= own ? 1 : 0;
      sum += gain_at(place - 1) / static_cast<double>(query.num_clicked);
    }
  }
  return sum;
}

/// Coordinate ascent (Metzler and Croft, 2007), from equal weights.
Signals ascend(std::span<const ValidationQuery> queries) {
  Signals weights;
  weights.fill(1);
  weights = usable(weights);
  double best = gain_of(weights, queries);
  double before = -1;
  for (int round = 0; round < max_ascent_rounds && best > before; ++round) {
    before = best;
    for (std::size_t signal = 0; signal < weights.size(); ++signal) {
      for (const Signals start = weights; const double share : tried_shares) {
        const Signals tried = with_share(start, signal, share);
        if (const double gain = gain_of(tried, queries); gain > best)
          std::tie(best, weights) = std::pair(gain, tried);
      }
    }
  }
  return weights;
}

}  // namespace

double gain_at(std::size_t place) {
  return place < validation_list_size ? 1 / std::log2(static_cast<double>(place) + 2) : 0;
}

FittedWeights fit_weights(std::span<const ValidationQuery> queries) {
  FittedWeights fitted;
  for (std::size_t signal = 0; signal < fitted.weights.size(); ++signal) {
    const Signals alone = with_share({}, signal, 1);
    if (const double gain = gain_of(alone, queries); gain > fitted.gain)
      fitted = {
          .weights = alone, .gain = gain, .best_signal = static_cast<Signal>(signal), .gain_alone = gain};
  }
  Signals sum{};
  for (std::size_t part = 0; part < num_fits; ++part) {
    const std::size_t first = part * queries.size() / num_fits;
    const Signals of_part = ascend(queries.subspan(first, (part + 1) * queries.size() / num_fits - first));
    std::ranges::transform(sum, of_part, sum.begin(), std::plus{});
  }
  const double gain = gain_of(usable(sum), queries);
  if (gain <= fitted.gain) return fitted;
  fitted.weights = usable(sum);
  fitted.gain = gain;
  return fitted;
}

}  // namespace adlda
