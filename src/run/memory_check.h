#pragma once

#include "base/communicator.h"

namespace adlda {

/// Collective. Compares the ranks' total need with each memory limit that they share. Reports the tightest
/// limit, or throws InputError if the job would exceed it.
void check_memory(std::uint64_t bytes_on_this_rank, Communicator& ranks, Messages& messages);

}  // namespace adlda
