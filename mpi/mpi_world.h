#pragma once

#include <memory>
#include <optional>

#include "base/communicator.h"

namespace adlda {

/// MPI counts are ints. Longer messages go in pieces, which also bounds the buffers that they need.
constexpr std::size_t default_piece_bytes = std::size_t{16} << 20;

/// Whether Open MPI's mpirun, or `srun --mpi=pmix`, started this process.
bool started_by_launcher();

/// "NAME=value" of the environment variable that shows an unsupported launcher started several processes.
std::optional<std::string> foreign_launcher();

/// The ranks of the launcher that started this process, or this process alone if none did.
/// Destroying the result finalizes MPI.
std::unique_ptr<Communicator> join_world(std::size_t piece_bytes = default_piece_bytes);

/// Aborts all ranks, after an error that only this rank has seen.
[[noreturn]] void abort_world(int status);

}  // namespace adlda
