#pragma once

#include <fmt/ranges.h>

#include "base/json.h"
#include "base/signals.h"
#include "base/strings.h"
#include "base/thread_pool.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/program.h"
#include "model/model_file.h"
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

  /// Removes the first operand from the paths, and returns it.
  std::string take_operand() {
    std::string first = input.paths.at(0);
    input.paths.erase(input.paths.begin());
    return first;
  }
  TopicModel take_model() { return load_model(take_operand(), workers.ranks); }
};

/// Under mpirun, `none` and `threads` commands run on rank 0 alone. `one_job` is like `ranks`, but refuses a
/// launcher under which each process would run the whole job by itself.
enum class Parallelism { none, threads, ranks, one_job };

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view example;
  std::size_t min_operands = 1;
  std::size_t max_operands = SIZE_MAX;
  Parallelism parallelism = Parallelism::ranks;
  OptionGroups groups;
  void (*run)(Context& context);
};

using MakeCommand = Command();
MakeCommand inspect_command, tokenize_command, prepare_command, train_command, topics_command, eval_command,
    edit_command, infer_command, recommend_command, compare_command, diff_command, trends_command,
    report_command, doctor_command, export_command, import_command;

/// In the order of the help.
inline constexpr std::array all_commands{
    inspect_command, tokenize_command, prepare_command,   train_command,   topics_command, eval_command,
    edit_command,    infer_command,    recommend_command, compare_command, diff_command,   trends_command,
    report_command,  doctor_command,   export_command,    import_command};

}  // namespace adlda
