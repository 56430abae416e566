#include "recommend/clicks/blend.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>
#include <numeric>

#include "base/errors.h"
#include "base/strings.h"
#include "base/white_space.h"

namespace adlda {
namespace {

constexpr double seconds_per_day = 86'400;
/// A shorter half-life would overflow the exponents in which popularity is kept.
constexpr double least_half_life = 1e-9;

std::map<std::string, double> values_by_name(const std::string& text) {
  std::vector<std::string> settings;
  boost::split(settings, text, boost::is_any_of(","));
  std::vector<std::string> names;
  for (const auto& [name, value] : Blend().named()) names.push_back(name);
  std::map<std::string, double> values;
  for (const std::string_view setting : settings) {
    const std::size_t equals = setting.find('=');
    const std::string name(trim(setting.substr(0, equals)));
    const std::optional<double> value = equals == std::string_view::npos
                                            ? std::nullopt
                                            : parse_number<double>(trim(setting.substr(equals + 1)));
    if (!value || std::ranges::count(names, name) == 0)
      throw InputError(
          fmt::format("{} has {}, which is no name with a number", option_named("weights"), excerpt(setting)),
          fmt::format("write such as text=0.5; the names are {}", fmt::join(names, ", ")));
    if (!values.emplace(name, *value).second)
      throw InputError(fmt::format("{} has {} twice", option_named("weights"), name), "give it once");
  }
  return values;
}

}  // namespace

Blend Blend::parse(const std::string& text) {
  std::map<std::string, double> values = values_by_name(text);
  Blend blend{.is_given = true};
  for (std::size_t signal = 0; signal < blend.weights.size(); ++signal)
    blend.weights.at(signal) = values[names_of(Signal{}).at(signal)];
  const double popular_days = values.try_emplace("popular_half_life", infinite_half_life).first->second;
  blend.popular_half_life = seconds_per_day * popular_days;
  blend.own_half_life = values.try_emplace("own_half_life", infinite_half_life).first->second;

  const double sum = std::accumulate(blend.weights.begin(), blend.weights.end(), 0.0);
  if (!std::isnormal(sum) || std::ranges::min(blend.weights) < 0 || !(popular_days >= least_half_life) ||
      !(blend.own_half_life >= least_half_life))
    throw InputError(
        option_named("weights") + " must not be negative or all 0, and half-lives must be above 0",
        "give at least one part a weight");
  return blend;
}

std::vector<std::pair<std::string, double>> Blend::named() const {
  std::vector<std::pair<std::string, double>> all;
  for (const auto& name : names_of(Signal{})) all.emplace_back(name, weights[all.size()]);
  all.emplace_back("popular_half_life", popular_half_life / seconds_per_day);
  all.emplace_back("own_half_life", own_half_life);
  return all;
}

std::string Blend::spelt() const {
  std::vector<std::string> settings;
  for (const auto& [name, value] : named()) {
    if (value > 0 && std::isfinite(value)) settings.push_back(fmt::format("{}={:g}", name, value));
  }
  return fmt::format("{}", fmt::join(settings, ","));
}

Blend Blend::rounded() const {
  std::vector<std::string> settings;
  for (const auto& [name, value] : named()) settings.push_back(fmt::format("{}={:.2g}", name, value));
  Blend blend = parse(fmt::format("{}", fmt::join(settings, ",")));
  blend.is_given = is_given;
  return blend;
}

double Blend::score(const Signals& signals) const {
  return std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace adlda
