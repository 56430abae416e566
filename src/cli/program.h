#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/communicator.h"
#include "cli/console.h"

namespace adlda {

enum ExitStatus : int { exit_done = 0, exit_failed = 1, exit_bad_input = 2, exit_stopped = 75 };

/// A `serial` program does not join MPI even under mpirun, so scripts can start independent copies of it.
enum class Launch { with_ranks, serial };

/// Every program's main: joins MPI, runs `body`, and turns an exception into one message and an exit status,
/// without leaving any rank waiting.
int run_program(std::string_view name, Launch launch, const std::function<int(Communicator&, Console&)>& body,
                int bad_input_status = exit_bad_input);

/// Under a launcher that is not Open MPI's, each process works alone. That gets a warning, or an InputError
/// if the processes `must_cooperate`.
void check_launcher(bool must_cooperate, Messages& messages);

/// The version, and a hash of the sources and the compiler.
std::string build_name();

/// Collective. Throws InputError, naming the rank and host, if a build or `settings` differ from rank 0's.
void check_ranks_agree(Communicator& ranks, const std::map<std::string, std::string>& settings);

}  // namespace adlda
