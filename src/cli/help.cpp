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

std::string spelling(const Option& option) {
  return "--" + option.name + (option.value_name.empty() ? "" : " " + option.value_name);
}

std::string usage_of(Command& command) {
  std::string usage = fmt::format("adlda {}", command.info().name);
  if (!command.info().operands.empty()) usage.append(" ").append(command.info().operands);
  for (const Option& option : command.options()) {
    if (option.is_required) usage.append(" ").append(spelling(option));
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

std::string overview(const Commands& commands) {
  std::string text = fmt::format("adlda: {}\n\nUsage: [mpirun ...] adlda COMMAND ...\n\n", tagline);
  for (const auto& command : commands)
    text += fmt::format("  {:<11}{}", command->info().name, wrapped(command->info().summary, 13));
  return text + fmt::format(
                    "\n{}\n`adlda COMMAND --help` gives a command's flags, and `adlda --version` the "
                    "build.\nExit status: {}\n\n"
                    "Example:\n  adlda train posts.txt --topics 100 --out run && adlda topics run\n",
                    wrapped(corpus_note, 0), status_note);
}

std::string flag_table(const Options& options) {
  std::string text;
  for (const Option& option : options) {
    const std::string flag = spelling(option);
    text += fmt::format("  {:<23}{}{}", flag, flag.size() > 22 ? "\n" + std::string(25, ' ') : "",
                        wrapped(option.help, 25));
  }
  return text;
}

std::string help_of(Command& command) {
  return fmt::format("Usage: {}\n\n{}\n{}\nExample:\n  {}\n", usage_of(command),
                     wrapped(command.info().summary, 0), flag_table(command.all_options()),
                     command.info().example);
}

std::string manual_page(const Commands& commands) {
  std::string page = fmt::format(
      ".TH ADLDA 1 \"\" \"adlda {}\"\n.SH NAME\nadlda \\- {}\n.SH SYNOPSIS\n[mpirun ...] adlda COMMAND "
      "...\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      build_name(), tagline, troff(corpus_note));
  for (const auto& command : commands) {
    page += fmt::format(".SS {}\n{}\n.PP\n{}\n", command->info().name, troff(usage_of(*command)),
                        troff(command->info().summary));
    for (const Option& option : command->all_options())
      page += fmt::format(".TP\n.B {}\n{}\n", troff(spelling(option)), troff(option.help));
    page += fmt::format(".PP\nExample: {}\n", troff(command->info().example));
  }
  return page + fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\nmpirun(1)\n", status_note);
}

std::string bash_completion(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const auto& command : commands) {
    const std::string_view name = command->info().name;
    names.append(name) += ' ';
    std::string flags;
    for (const Option& option : command->all_options()) {
      flags += fmt::format("--{} ", option.name);
      if (!option.choices.empty())
        cases +=
            fmt::format("    {}:--{}:*) words='{}' ;;\n", name, option.name, fmt::join(option.choices, " "));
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
