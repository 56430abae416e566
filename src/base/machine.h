#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What this process may use of the host that it runs on.
namespace adlda {

std::string host_name();

/// The processors that the process may be scheduled on.
std::vector<int> allowed_cores();

/// How many cores' worth of time the process can get: fewer than `allowed_cores` under a control group's
/// quota.
std::size_t core_budget(const std::filesystem::path& root = "/");

/// One limit on the memory that the process can still take.
struct MemoryLimit {
  std::string name;  // Processes of one host that have a limit of the same name share it.
  std::uint64_t available;
};

/// The host's, that of `ulimit -v`, and those of the process's control group and all above it, as containers,
/// Slurm and systemd set them. `root` holds proc and sys.
std::vector<MemoryLimit> memory_limits(const std::filesystem::path& root = "/");
/// The least of them.
std::uint64_t available_memory();

}  // namespace adlda
