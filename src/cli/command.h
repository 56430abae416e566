#pragma once

#include <atomic>
#include <memory>

#include "base/signals.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/program.h"
#include "run/cluster.h"

namespace adlda {

/// What a command runs with.
struct Context {
  std::vector<std::string> operands;
  Workers workers;
  const Cluster& cluster;
  Console& console;

  /// For a command that saves and stops on a signal.
  Workers stoppable_workers() const { return {workers.ranks, workers.threads, &stop_signalled}; }

  /// The operands from the `first`-th on.
  std::vector<std::string> operands_from(std::size_t first) const {
    return {operands.begin() + static_cast<std::ptrdiff_t>(std::min(first, operands.size())), operands.end()};
  }
};

/// Under mpirun, a command that has no use for ranks runs on rank 0 alone. `one_job` uses ranks too, and is
/// refused where its processes would each work alone.
enum class Parallelism { none, threads, ranks, one_job };

struct CommandInfo {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view example;
  std::size_t min_operands = 0;
  std::size_t max_operands = SIZE_MAX;
  Parallelism parallelism = Parallelism::none;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual CommandInfo info() const = 0;
  /// Bound to this command's own variables.
  virtual Options options() = 0;
  /// Returns the exit status.
  virtual int run(Context& context) = 0;

  /// `options`, and those that all commands of its kind have.
  Options all_options();
  std::optional<std::size_t> threads() const { return threads_; }

 private:
  std::optional<std::size_t> threads_;
};

using Commands = std::vector<std::unique_ptr<Command>>;

using MakeCommand = std::unique_ptr<Command>();
MakeCommand make_inspect, make_tokenize, make_prepare, make_train, make_topics, make_eval, make_edit,
    make_infer, make_recommend, make_compare, make_diff, make_trends, make_report, make_doctor, make_export,
    make_import;

/// In the order of the help.
Commands all_commands();

}  // namespace adlda
