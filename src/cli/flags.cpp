#include "cli/flags.h"

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <boost/program_options.hpp>
#include <numeric>
#include <utility>

#include "base/strings.h"
#include "base/white_space.h"

namespace adlda {
namespace {

namespace po = boost::program_options;

/// The Levenshtein distance, by the algorithm of Wagner and Fischer (1974) with one row.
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

[[noreturn]] void refuse_flag(std::string_view typed, const OptionGroups& groups) {
  std::vector<std::string> names;
  for (const OptionSpec* option : options_in(groups)) names.emplace_back(option->id);
  typed = typed.substr(0, typed.find('='));
  const auto meant = closest_name(typed.substr(std::min(typed.size(), typed.find_first_not_of('-'))), names);
  throw InputError(fmt::format("unknown flag {}", excerpt(typed)),
                   meant ? fmt::format("did you mean --{}?", *meant) : "--help-all lists the flags");
}

}  // namespace

void CommandLine::add(const OptionSpec& option, const std::string& text) {
  std::string& written = typed[std::string(option.id)];
  written += (written.empty() ? "" : " ") + text;
  if (!option.is_list || option.kind == OptionSpec::Kind::text)
    return options.add(option, option.parse(text));
  std::vector<std::string> parts;
  for (const std::string& part : boost::split(parts, text, boost::is_any_of(",")))
    options.add(option, option.parse(trim(part)));
}

CommandLine parse_command_line(const std::vector<std::string>& words, const OptionGroups& groups,
                               Repeats repeats) {
  const std::vector<const OptionSpec*> options = options_in(groups);
  po::options_description known;
  for (const OptionSpec* option : options) {
    known.add_options()(std::string(option->id).c_str(),
                        option->kind == OptionSpec::Kind::on_off
                            ? static_cast<po::value_semantic*>(po::bool_switch())
                            : po::value<std::string>());
  }
  constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  CommandLine line;
  try {
    for (const po::option& found :
         po::command_line_parser(words).options(known).style(style).allow_unregistered().run().options) {
      const std::string value = found.value.empty() ? "" : found.value[0];
      if (found.unregistered) refuse_flag(found.original_tokens[0], groups);
      if (found.position_key >= 0) {
        line.operands.push_back(value);
        continue;
      }
      const OptionSpec& option = **std::ranges::find(options, found.string_key, &OptionSpec::id);
      if (value.starts_with("--") && found.original_tokens.size() > 1)
        throw InputError(fmt::format("{} is followed by {} and not by a value", option, excerpt(value)),
                         "give it one");
      if (option.is_list || !line.options.has(option)) {
        line.add(option, value);
      } else if (repeats == Repeats::never || line.typed[found.string_key] != value) {
        throw InputError(fmt::format("{} is given twice", option), "keep one");
      }
    }
  } catch (const po::error& error) {
    throw InputError(error.what(), "--help lists the flags");
  }
  return line;
}

void check_required(const Options& options, const OptionGroups& groups) {
  for (const OptionSpec* option : options_in(groups)) {
    if (option->use == Use::required && !options.has(*option))
      throw InputError(fmt::format("{} is missing", *option), "add " + flag_with_value(*option));
  }
}

std::string flag_with_value(const OptionSpec& option) {
  return as_flag(option.id,
                 fmt::format("{}{}{}", option.value_name, fmt::join(option.choices, "|"),
                             option.is_list && option.kind != OptionSpec::Kind::text ? "[,...]" : ""));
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
