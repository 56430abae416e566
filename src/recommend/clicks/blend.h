#pragma once

#include <array>
#include <cmath>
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

/// The parameters of the score that are learned from a click log.
struct Blend {
  /// Reads settings such as `text=0.4,co_clicks=0.6`, with the names of `named`. A part that is left out has
  /// no weight, and a half-life that is left out is infinite. Throws InputError.
  static Blend parse(const std::string& text);

  bool operator==(const Blend&) const = default;
  /// False for the weights of a log that is too small to learn from.
  bool is_given_or_learned() const { return is_given || weights != Blend().weights; }
  double score(const Signals& signals) const;
  /// The weights by the signals' names, then the half-life of popularity in days, and then `own_half_life`.
  std::vector<std::pair<std::string, double>> named() const;
  /// What `parse` reads.
  std::string spelt() const;
  /// This blend with few enough digits for a person to read.
  Blend rounded() const;

  Signals weights{0.35, 0.25, 0.25, 0.15, 0};
  /// The seconds after which a click counts half in an item's popularity.
  double popular_half_life = infinite_half_life;
  /// The number of a user's later clicks after which a click counts half in that user's history.
  double own_half_life = infinite_half_life;
  /// A blend that the user gave is not replaced by a learned one.
  bool is_given = false;
};

/// Earlier formats of an index hold `own_half_life` in seconds, which only say whether old clicks fade.
inline double own_half_life_from_seconds(double seconds) {
  return std::isinf(seconds) ? infinite_half_life : 10;
}

}  // namespace adlda
