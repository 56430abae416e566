#include "cli/help.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/white_space.h"

namespace adlda {
namespace {

constexpr std::string_view tagline = "train and use LDA topic models, on one core or an MPI cluster";
constexpr std::string_view corpus_note =
    "A CORPUS is a file, a folder of files or - for standard input, plain or compressed. A MODEL is a model "
    "file or the folder of its run.";
constexpr std::string_view status_note =
    "0 done; 2 bad input or options; 75 stopped at a checkpoint on request; 1 anything else.";

/// Lines of at most 100 columns, those after the first indented by `indent`.
std::string wrapped(std::string_view text, std::size_t indent) {
  std::vector<std::string_view> words;
  split_fields(text, words);
  std::string lines;
  std::size_t column = indent;
  for (const std::string_view word : words) {
    if (!lines.empty() && column + word.size() > 100) {
      lines.back() = '\n';
      lines.append(column = indent, ' ');
    }
    lines.append(word) += ' ';
    column += word.size() + 1;
  }
  lines.back() = '\n';
  return lines;
}

std::string description(const OptionSpec& option) {
  std::string text(option.help);
  if (option.default_value) text += fmt::format(" (default {})", option.text_of(*option.default_value));
  return option.is_list && option.kind == OptionSpec::Kind::text ? text + "; may be repeated" : text;
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("adlda {}{}{}", command.name, command.operands.usage.empty() ? "" : " ",
                                  command.operands.usage);
  for (const OptionSpec* option : command.listed_options()) {
    if (option->use == Use::required) usage += ' ' + flag_with_value(*option);
  }
  return usage + " [flags]";
}

std::string troff(std::string_view plain) {
  std::string text(plain);
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + text;
}

}  // namespace

std::string overview() {
  std::string text = fmt::format("adlda: {}\n\nUsage: [mpirun ...] adlda COMMAND ...\n\n", tagline);
  for (const Command& command : all_commands())
    text += fmt::format("  {:<11}{}", command.name, wrapped(command.summary, 13));
  return text + fmt::format(
                    "\n{}\n`adlda COMMAND --help` gives a command's flags, and `adlda --version` the "
                    "build.\nExit status: {}\n\n"
                    "Example:\n  adlda train posts.txt --topics 100 --out run && adlda topics run\n",
                    wrapped(corpus_note, 0), status_note);
}

std::string flag_table(const OptionGroups& groups, Use rarest, std::span<const OptionSpec* const> unlisted) {
  std::vector<std::pair<std::string_view, std::string>> sections;
  for (const OptionGroup* group : groups) {
    for (const OptionSpec* option : group->options) {
      if (option->use > rarest || std::ranges::count(unlisted, option) > 0) continue;
      auto section =
          std::ranges::find(sections, group->heading, [](const auto& entry) { return entry.first; });
      if (section == sections.end()) section = sections.emplace(section, group->heading, "");
      const std::string flag = flag_with_value(*option);
      section->second +=
          fmt::format("  {:<23}{}{}", flag, flag.size() > 22 ? "\n" + std::string(25, ' ') : "",
                      wrapped(description(*option), 25));
    }
  }
  std::string text;
  for (const auto& [heading, lines] : sections) text += fmt::format("\n{}:\n{}", heading, lines);
  return text;
}

std::string help_of(const Command& command, Use rarest) {
  const std::string flags = flag_table(command.all_groups(), rarest, command.unlisted);
  return fmt::format("Usage: {}\n\n{}{}{}\nExample:\n  {}\n", usage_of(command), wrapped(command.summary, 0),
                     flags,
                     flags == flag_table(command.all_groups(), Use::rare, command.unlisted)
                         ? ""
                         : "\n--help-all shows the other flags.\n",
                     command.example);
}

std::string manual_page() {
  std::string page = fmt::format(
      ".TH ADLDA 1 \"\" \"adlda {}\"\n.SH NAME\nadlda \\- {}\n.SH SYNOPSIS\n[mpirun ...] adlda COMMAND "
      "...\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      build_name(), tagline, troff(corpus_note));
  for (const Command& command : all_commands()) {
    page +=
        fmt::format(".SS {}\n{}\n.PP\n{}\n", command.name, troff(usage_of(command)), troff(command.summary));
    for (const OptionSpec* option : command.listed_options())
      page += fmt::format(".TP\n.B {}\n{}\n", troff(flag_with_value(*option)), troff(description(*option)));
    page += fmt::format(".PP\nExample: {}\n", troff(command.example));
  }
  return page + fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\nmpirun(1)\n", status_note);
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    const std::string_view name = command.name;
    names.append(name) += ' ';
    std::string flags = "--help --help-all ";
    for (const OptionSpec* option : command.listed_options()) {
      flags += fmt::format("--{} ", option->id);
      if (!option->choices.empty())
        cases +=
            fmt::format("    {}:--{}:*) words='{}' ;;\n", name, option->id, fmt::join(option->choices, " "));
    }
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", name, flags);
  }
  return fmt::format(
      "_adlda() {{\n  local current=${{COMP_WORDS[COMP_CWORD]}} words=\n"
      "  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in\n{}  esac\n"
      "  ((COMP_CWORD > 1)) || words='{}--help --version'\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}}\ncomplete -o default -F _adlda "
      "adlda\n",
      cases, names);
}

}  // namespace adlda
