#pragma once

#include <span>

#include "recommend/clicks/blend.h"

namespace adlda {

/// Lists of this length are judged.
constexpr std::size_t validation_list_size = 30;

/// What a hit at this place, from 0, adds to a list's discounted cumulative gain.
double gain_at(std::size_t place);

/// The candidates of one held-out user.
struct ValidationQuery {
  /// For each signal, its value for each candidate. The first `hits` candidates are those that the user went
  /// on to click.
  std::array<std::vector<float>, Signals().size()> signals;
  std::size_t hits = 0;
  std::size_t num_clicked = 0;  // This also counts the held-out items that are no candidates.
};

/// The gains are sums of the queries' discounted cumulative gains, each divided by the query's number of
/// held-out clicks so that all users weigh the same.
struct FittedWeights {
  Signals weights{};  // They sum to 1.
  double gain = 0;
  /// The signal that does best alone, and its gain.
  Signal best_signal = Signal::text;
  double gain_alone = 0;

  /// If not, the weights are those of `best_signal` alone.
  bool is_blend() const { return gain > gain_alone; }
};

/// Finds the weights that rank the hits highest. A blend is kept only if it beats every signal alone.
FittedWeights fit_weights(std::span<const ValidationQuery> queries);

}  // namespace adlda
