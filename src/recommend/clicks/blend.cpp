#include "recommend/clicks/blend.h"

#include <numeric>

namespace adlda {

std::vector<std::pair<std::string, double>> Blend::named() const {
  constexpr double day = 86'400;
  std::vector<std::pair<std::string, double>> all;
  for (const auto& name : names_of(Signal{})) all.emplace_back(name, weights[all.size()]);
  all.emplace_back("popular_half_life", popular_half_life / day);
  all.emplace_back("own_half_life", own_half_life / day);
  return all;
}

double Blend::score(const Signals& signals) const {
  return std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace adlda
