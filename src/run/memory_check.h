#pragma once

#include "base/communicator.h"

namespace adlda {

/// Collective. Holds what the ranks need against each limit that they share. Says how near the tightest is,
/// or refuses a job that would pass it.
void check_memory(std::uint64_t bytes_on_this_rank, Communicator& ranks, Messages& messages);

}  // namespace adlda
