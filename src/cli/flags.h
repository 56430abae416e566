#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/names.h"
#include "base/strings.h"

namespace adlda {

/// A flag, declared once for parsing, --help, the manual page and completion.
struct Option {
  std::string name;
  std::string value_name;  // Empty for a switch.
  std::string help;
  std::function<void(const std::string& value)> set;
  bool is_required = false;
  std::vector<std::string_view> choices{};
  bool is_repeatable = false;

  Option required() && {
    is_required = true;
    return std::move(*this);
  }
};
using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// Each of these binds a flag to a variable, which may be a std::optional. The help ends with the value that a
// plain variable has now, as its default.

template <class T>
struct ValueOf {
  using Type = T;
};
template <class T>
struct ValueOf<std::optional<T>> {
  using Type = T;
};

Option switch_option(std::string name, std::string help, bool& target);
Option text_option(const std::string& name, std::string value_name, std::string help, std::string& target);
/// One that may be given several times.
Option list_option(const std::string& name, std::string value_name, const std::string& help,
                   std::vector<std::string>& target);

/// The numbers from `least` to `most`; without `least` itself if it is `open`.
struct Range {
  double least;
  double most;
  bool open = false;
};
[[noreturn]] void refuse_number(std::string_view name, std::string_view value, Range range, bool whole);

template <class Target>
Option number_option(std::string name, std::string value_name, std::string help, Target& target,
                     Range range) {
  using Number = typename ValueOf<Target>::Type;
  if constexpr (std::is_same_v<Number, Target>) help += fmt::format(" (default {})", target);
  return {name, std::move(value_name), std::move(help), [&target, name, range](const std::string& value) {
            const auto number = parse_number<Number>(value);
            const auto real = static_cast<double>(number.value_or(0));
            if (!number || !(real <= range.most && (range.open ? real > range.least : real >= range.least))) {
              refuse_number(name, value, range, std::is_integral_v<Number>);
            }
            target = *number;
          }};
}

template <class Enum>
Enum parse_choice(std::string_view name, std::string_view value) {
  if (const auto choice = from_name<Enum>(ascii_lower(value))) return *choice;
  throw InputError(fmt::format("--{} {} is not known", name, excerpt(value)),
                   fmt::format("use one of {}", fmt::join(names_of(Enum{}), ", ")));
}

template <class Target>
Option choice_option(std::string name, std::string help, Target& target) {
  using Enum = typename ValueOf<Target>::Type;
  if constexpr (std::is_same_v<Enum, Target>) help += fmt::format(" (default {})", name_of(target));
  const auto names = names_of(Enum{});
  return {name,
          fmt::to_string(fmt::join(names, "|")),
          std::move(help),
          [&target, name](const std::string& value) { target = parse_choice<Enum>(name, value); },
          false,
          {names.begin(), names.end()}};
}

/// A command line, split but not yet checked.
struct Arguments {
  std::map<std::string, std::string> flags;
  std::vector<std::string> operands;
  std::multimap<std::string, std::string> repeated{};  // The later values of repeatable flags.
};

enum class Repeats { never, if_equal };

/// Refuses flags that are unknown, shortened, or repeated though they take one value.
Arguments split_arguments(const std::vector<std::string>& words, const Options& options,
                          Repeats repeats = Repeats::never);
/// Sets the variables.
void apply_flags(const Arguments& arguments, const Options& options);

/// The name that `typed` most likely means, or nothing.
std::optional<std::string> closest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace adlda
