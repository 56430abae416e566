#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "options/option.h"

namespace adlda {

struct CommandLine {
  /// Parses `text` and sets the option. A list of numbers or choices may be comma-separated.
  void add(const OptionSpec& option, const std::string& text);

  Options options;
  std::map<std::string, std::string, std::less<>> typed;  // By id, the values as they were written.
  std::vector<std::string> operands;
};

enum class Repeats { never, if_equal };

/// Throws InputError for unknown or abbreviated flags, and for a repeated flag that takes one value.
CommandLine parse_command_line(const std::vector<std::string>& words, const OptionGroups& groups,
                               Repeats repeats = Repeats::never);
void check_required(const Options& options, const OptionGroups& groups);

/// As the help shows it, such as `--top N`.
std::string flag_with_value(const OptionSpec& option);

/// The name that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string> closest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace adlda
