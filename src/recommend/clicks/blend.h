#pragma once

#include <array>
#include <limits>
#include <string>
#include <vector>

namespace adlda {

/// The parts of a score. docs/recommending.md defines them.
enum class Signal { text, co_clicks, like_readers, popularity, popular_text };
constexpr auto names_of(Signal /*tag*/) {
  return std::array{"text", "co_clicks", "like_readers", "popularity", "popular_text"};
}
using Signals = std::array<double, names_of(Signal{}).size()>;
constexpr std::size_t to_index(Signal signal) { return static_cast<std::size_t>(signal); }

constexpr double infinite_half_life = std::numeric_limits<double>::infinity();

/// The parameters of the score that are learned from a click log. The defaults are used if the log is too
/// small to learn from.
struct Blend {
  Signals weights{1, 1, 0.5, 0.3, 0};
  /// The half-life, in seconds, of a click's contribution to an item's popularity.
  double popular_half_life = 86'400;
  /// The half-life, in seconds, of a user's own click in that user's history.
  double own_half_life = infinite_half_life;

  bool operator==(const Blend&) const = default;
  double score(const Signals& signals) const;
  /// The weights by the signals' names, and then the two half-lives in days.
  std::vector<std::pair<std::string, double>> named() const;
};

}  // namespace adlda
