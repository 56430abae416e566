#include <map>
#include <optional>
#include <string>
#include <vector>

#include "options/option.h"

#pragma once

namespace adlda {

struct CommandLine {
  /// Sets an option from text. A list of numbers or choices may have several, between commas.
  void add(const OptionSpec& option, const std::string& text);

  Options options;
  std::map<std::string, std::string, std::less<>> typed;  // By id, the values as they were written.
  std::vector<std::string> operands;
};

enum class Repeats { never, if_equal };

/// Refuses flags that are unknown, shortened, or repeated though they take one value.
CommandLine parse_command_line(const std::vector<std::string>& words, const OptionGroups& groups,
                               Repeats repeats = Repeats::never);
void check_required(const Options& options, const OptionGroups& groups);

/// As the help shows it, such as `--top N`.
std::string flag_with_value(const OptionSpec& option);

/// The name that `typed` most likely means, or nothing.
std::optional<std::string> closest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace adlda
