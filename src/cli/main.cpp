#include <csignal>

#include "base/signals.h"
#include "cli/help.h"

namespace adlda {
namespace {

std::optional<std::string> answer_without_command(const std::vector<std::string>& words) {
  if (words.size() != 1) return std::nullopt;
  if (words[0] == "--help" || words[0] == "--help-all" || words[0] == "-h" || words[0] == "help")
    return overview();
  if (words[0] == "--version") return "adlda " + build_name() + '\n';
  if (words[0] == "--man-page") return manual_page();
  if (words[0] == "--bash-completion") return bash_completion();
  return std::nullopt;
}

Command find_command(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("no command was given", "`adlda --help` lists them");
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (command.name == words[0]) return command;
    names.emplace_back(command.name);
  }
  const auto meant = closest_name(words[0], names);
  throw InputError(fmt::format("unknown command {}", excerpt(words[0])),
                   meant ? fmt::format("did you mean {}?", *meant) : "`adlda --help` lists them");
}

struct Invocation {
  Command command{};
  CommandLine line{};
  std::optional<std::string> answer{};  // Text to print in place of running a command, such as the help.
};

Invocation understand(std::vector<std::string> words) {
  if (auto answer = answer_without_command(words)) return {.answer = answer};
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const Command command = find_command(words);
  if (std::ranges::count(words, "--help-all") > 0) return {.answer = help_of(command, Use::rare)};
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0)
    return {.answer = help_of(command, Use::common)};

  const CommandLine line = parse_command_line({words.begin() + 1, words.end()}, command.all_groups());
  const std::string remedy = fmt::format("for example: {}", command.example);
  if (line.operands.size() > command.operands.most)
    throw InputError(excerpt(line.operands[command.operands.most]) + " is one argument too many", remedy);
  if (line.operands.size() < command.operands.least)
    throw InputError(fmt::format("{} needs {}", command.name, command.operands.usage), remedy);
  check_required(line.options, command.all_groups());
  return {command, line};
}

std::map<std::string, std::string> settings_of(const Invocation& invocation) {
  std::map<std::string, std::string> settings{
      {"the command", std::string(invocation.command.name)},
      {"the list of files", fmt::to_string(fmt::join(invocation.line.operands, " "))}};
  for (const auto& [id, value] : invocation.line.typed) {
    if (id != opt::threads.id) settings[as_flag(id)] = value;  // Hosts differ, and threads change no result.
  }
  return settings;
}

int run_command(const Command& command, const CommandLine& line, Communicator& ranks, Console& console) {
  const Cluster cluster(ranks, command.parallelism == Parallelism::none ? 1 : line.options[opt::threads]);
  ThreadPool threads(cluster.ranks()[ranks.rank()].threads);
  Context context{{line.options, line.operands}, {ranks, threads}, cluster, console};
  context.guard().writes_standard_output();
  // All ranks must infer with the same kernels. Training chooses later, since a checkpoint may fix them.
  if (command.parallelism == Parallelism::ranks) context.input.set(opt::simd, cluster.common_simd());
  command.run(context);
  return context.exit_status;
}

int run(const std::vector<std::string>& words, Communicator& ranks, Console& console) {
  Invocation invocation;
  run_on_all_ranks(ranks, [&] { invocation = understand(words); });
  // `doctor` reports differing builds itself, among its other findings.
  if (words[0] != "doctor") check_ranks_agree(ranks, settings_of(invocation));
  if (invocation.answer) {
    console.result(*invocation.answer);
    return exit_done;
  }
  const Command& command = invocation.command;
  if (command.parallelism >= Parallelism::ranks) {
    check_launcher(command.parallelism == Parallelism::one_job, console);
    return run_command(command, invocation.line, ranks, console);
  }
  int status = exit_done;
  SingleProcess alone;
  run_on_root(ranks, [&] { status = run_command(command, invocation.line, alone, console); });
  return status;
}

}  // namespace
}  // namespace adlda

int main(int argc, char** argv) {
  adlda::clean_up_on_signals();
  std::signal(SIGUSR1, SIG_IGN);
  // Before MPI starts, which can take seconds on a cluster.
  if (argc > 1 && (std::string_view(argv[1]) == "train" || std::string_view(argv[1]) == "compare"))
    adlda::stop_on_signals();
  return adlda::run_program("adlda", adlda::Launch::with_ranks,
                            [&](adlda::Communicator& ranks, adlda::Console& console) {
                              return adlda::run({argv + 1, argv + argc}, ranks, console);
                            });
}
