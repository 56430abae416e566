#pragma once

#include <fmt/ranges.h>

#include "base/json.h"
#include "base/signals.h"
#include "base/strings.h"
#include "base/thread_pool.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/program.h"
#include "model/shared_model.h"
#include "options/table.h"
#include "records/input.h"
#include "run/cluster.h"

namespace adlda {

struct Context {
  Input input;  // Its paths are the operands.
  Workers workers;
  const Cluster& cluster;
  Console& console;
  int exit_status = exit_done;

  /// For a command that checkpoints and stops when it gets a signal.
  Workers stoppable_workers() const { return {workers.ranks, workers.threads, &stop_signalled}; }

  FileGuard& guard() const { return *input.guard; }

  /// Removes the first operand from the paths, and returns it.
  std::string take_operand() {
    std::string first = input.paths.at(0);
    input.paths.erase(input.paths.begin());
    return first;
  }
  TopicModel take_model() { return load_model(take_operand(), guard(), workers.ranks); }
};

/// Under mpirun, `none` and `threads` commands run on rank 0 alone. `one_job` is like `ranks`, but refuses a
/// launcher under which each process would run the whole job by itself.
enum class Parallelism { none, threads, ranks, one_job };

using CommandMain = void(Context& context);

struct Command {
  /// `groups`, and the option of threads where the command has a use for them.
  OptionGroups all_groups() const;
  /// The options of those groups, without `unlisted`.
  std::vector<const OptionSpec*> listed_options() const;

  std::string_view name;
  CommandMain* run;
  Parallelism parallelism;
  struct {
    std::string_view usage;
    std::size_t least;
    std::size_t most;
  } operands;
  std::string_view summary;
  std::string_view example;
  OptionGroups groups;
  /// Options that could only repeat what the model says. Scripts may pass them, but the help does not offer
  /// them.
  std::vector<const OptionSpec*> unlisted{};
};

/// In the order of the help.
std::vector<Command> all_commands();

CommandMain inspect_main, train_main, topics_main, eval_main, edit_main, label_main, recommend_main,
    compare_main, diff_main, trends_main, report_main, doctor_main, export_main, import_main;

}  // namespace adlda
