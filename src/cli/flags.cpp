#include "cli/flags.h"

#include <boost/program_options.hpp>
#include <numeric>
#include <utility>

namespace adlda {
namespace {

namespace po = boost::program_options;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

[[noreturn]] void refuse_flag(std::string_view typed, const Options& options) {
  std::vector<std::string> names;
  for (const Option& option : options) names.push_back(option.name);
  typed = typed.substr(0, typed.find('='));
  const auto meant = closest_name(typed.substr(std::min(typed.size(), typed.find_first_not_of('-'))), names);
  throw InputError(fmt::format("unknown flag {}", excerpt(typed)),
                   meant ? fmt::format("did you mean --{}?", *meant) : "--help lists the flags");
}

}  // namespace

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Option switch_option(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text_option(const std::string& name, std::string value_name, std::string help, std::string& target) {
  if (!target.empty()) help += fmt::format(" (default {})", target);
  return {name, std::move(value_name), std::move(help), [&target, name](const std::string& value) {
            if (value.empty()) throw InputError(fmt::format("--{} is empty", name), "give it a value");
            target = value;
          }};
}

Option list_option(const std::string& name, std::string value_name, const std::string& help,
                   std::vector<std::string>& target) {
  Option option{name, std::move(value_name), help + "; may be repeated",
                [&target, name](const std::string& value) {
                  if (value.empty()) throw InputError(fmt::format("--{} is empty", name), "give it a value");
                  target.push_back(value);
                }};
  option.is_repeatable = true;
  return option;
}

void refuse_number(std::string_view name, std::string_view value, Range range, bool whole) {
  throw InputError(
      fmt::format("--{} {} is not allowed", name, excerpt(value)),
      fmt::format("give a {} {} {} {} {}", whole ? "whole number" : "number", range.open ? "above" : "from",
                  range.least, range.open ? "and at most" : "to", range.most));
}

Arguments split_arguments(const std::vector<std::string>& words, const Options& options, Repeats repeats) {
  po::options_description known;
  for (const Option& option : options) {
    known.add_options()(option.name.c_str(), option.value_name.empty()
                                                 ? static_cast<po::value_semantic*>(po::bool_switch())
                                                 : po::value<std::string>());
  }
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  Arguments arguments;
  try {
    for (const po::option& found :
         po::command_line_parser(words).options(known).style(style).allow_unregistered().run().options) {
      const std::string value = found.value.empty() ? "" : found.value[0];
      if (found.unregistered) refuse_flag(found.original_tokens[0], options);
      if (found.position_key >= 0) {
        arguments.operands.push_back(value);
      } else if (value.starts_with("--") && found.original_tokens.size() > 1) {
        throw InputError(
            fmt::format("--{} is followed by {} and not by a value", found.string_key, excerpt(value)),
            "give it one");
      } else if (arguments.flags.contains(found.string_key) &&
                 std::ranges::find(options, found.string_key, &Option::name)->is_repeatable) {
        arguments.repeated.emplace(found.string_key, value);
      } else if (!arguments.flags.emplace(found.string_key, value).second &&
                 (repeats == Repeats::never || arguments.flags[found.string_key] != value)) {
        throw InputError(fmt::format("--{} is given twice", found.string_key), "keep one");
      }
    }
  } catch (const po::error& error) {
    throw InputError(error.what(), "--help lists the flags");
  }
  return arguments;
}

void apply_flags(const Arguments& arguments, const Options& options) {
  for (const Option& option : options) {
    if (const auto given = arguments.flags.find(option.name); given != arguments.flags.end()) {
      option.set(given->second);
      for (auto [more, end] = arguments.repeated.equal_range(option.name); more != end; ++more)
        option.set(more->second);
    } else if (option.is_required) {
      throw InputError(fmt::format("--{} is missing", option.name),
                       fmt::format("add --{} {}", option.name, option.value_name));
    }
  }
}

std::optional<std::string> closest_name(std::string_view typed, const std::vector<std::string>& names) {
  const std::string lower = ascii_lower(typed.substr(0, 64));
  std::optional<std::string> closest;
  std::size_t least = 2 * (2 + lower.size() / 4) + 1;
  for (const std::string& name : names) {
    const bool is_part =
        !lower.empty() && (name.starts_with(lower) || lower.ends_with(name) || lower.starts_with(name));
    const std::size_t distance = std::min(2 * edit_distance(lower, name), is_part ? 3 : SIZE_MAX);
    if (distance >= least) continue;
    least = distance;
    closest = name;
  }
  return closest;
}

}  // namespace adlda
