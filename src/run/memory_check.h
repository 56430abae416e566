#pragma once

#include "base/communicator.h"

namespace adlda {

struct MemoryNeed {
  static MemoryNeed of_training(std::uint64_t bytes);

  std::uint64_t bytes;  // On this rank.
  std::string work;     // What needs them.
  std::string remedy;
};

/// Collective. Compares the ranks' total need with each memory limit that they share. Reports the tightest
/// limit, or throws InputError if the job would exceed it.
void check_memory(const MemoryNeed& own, Communicator& ranks, Messages& messages);

}  // namespace adlda
