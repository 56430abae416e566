#include <csignal>

#include "base/signals.h"
#include "cli/help.h"

namespace adlda {
namespace {

std::optional<std::string> answer_without_command(const std::vector<std::string>& words,
                                                  const Commands& commands) {
  if (words.size() != 1) return std::nullopt;
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return overview(commands);
  if (words[0] == "--version") return "adlda " + build_name() + '\n';
  if (words[0] == "--man-page") return manual_page(commands);
  if (words[0] == "--bash-completion") return bash_completion(commands);
  return std::nullopt;
}

Command& find_command(const std::vector<std::string>& words, const Commands& commands) {
  if (words.empty()) throw InputError("no command was given", "`adlda --help` lists them");
  std::vector<std::string> names;
  for (const auto& command : commands) {
    if (command->info().name == words[0]) return *command;
    names.emplace_back(command->info().name);
  }
  const auto meant = closest_name(words[0], names);
  throw InputError(fmt::format("unknown command {}", excerpt(words[0])),
                   meant ? fmt::format("did you mean {}?", *meant) : "`adlda --help` lists them");
}

struct Invocation {
  Command* command = nullptr;
  Arguments arguments;
  std::optional<std::string> answer;  // In place of running the command.
};

Invocation understand(std::vector<std::string> words, const Commands& commands) {
  if (auto answer = answer_without_command(words, commands)) return {nullptr, {}, answer};
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  Command& command = find_command(words, commands);
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0)
    return {nullptr, {}, help_of(command)};

  const Options options = command.all_options();
  Arguments arguments = split_arguments({words.begin() + 1, words.end()}, options);
  const CommandInfo info = command.info();
  if (arguments.operands.size() > info.max_operands) {
    throw InputError(
        fmt::format("{} is one argument too many", excerpt(arguments.operands[info.max_operands])),
        fmt::format("for example: {}", info.example));
  }
  if (arguments.operands.size() < info.min_operands) {
    throw InputError(fmt::format("{} needs {}", info.name, info.operands),
                     fmt::format("for example: {}", info.example));
  }
  apply_flags(arguments, options);
  return {&command, std::move(arguments), std::nullopt};
}

std::map<std::string, std::string> settings_of(const Invocation& invocation) {
  std::map<std::string, std::string> settings{
      {"the command", invocation.command != nullptr ? std::string(invocation.command->info().name) : ""},
      {"the list of files", fmt::to_string(fmt::join(invocation.arguments.operands, " "))}};
  for (const auto& [name, value] : invocation.arguments.flags) {
    if (name != "threads") settings["--" + name] = value;  // Hosts differ, and threads change no result.
  }
  for (const auto& [name, value] : invocation.arguments.repeated) settings["--" + name] += " " + value;
  return settings;
}

int run_command(Command& command, const Arguments& arguments, Communicator& ranks, Console& console) {
  const Cluster cluster(ranks, command.info().parallelism == Parallelism::none ? 1 : command.threads());
  ThreadPool threads(cluster.ranks()[ranks.rank()].threads);
  Context context{arguments.operands, {ranks, threads}, cluster, console};
  return command.run(context);
}

int run(const std::vector<std::string>& words, Communicator& ranks, Console& console) {
  const Commands commands = all_commands();
  Invocation invocation;
  run_on_all_ranks(ranks, [&] { invocation = understand(words, commands); });
  // doctor reports differing builds with all else that it finds.
  if (words[0] != "doctor") check_ranks_agree(ranks, settings_of(invocation));
  if (invocation.answer) {
    console.result(*invocation.answer);
    return exit_done;
  }
  if (const Parallelism parallelism = invocation.command->info().parallelism;
      parallelism >= Parallelism::ranks) {
    check_launcher(parallelism == Parallelism::one_job, console);
    return run_command(*invocation.command, invocation.arguments, ranks, console);
  }
  int status = exit_done;
  SingleProcess alone;
  run_on_root(ranks,
              [&] { status = run_command(*invocation.command, invocation.arguments, alone, console); });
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
