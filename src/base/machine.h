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

/// The number of usable cores: fewer than `allowed_cores` under a cgroup CPU quota.
std::size_t core_budget(const std::filesystem::path& root = "/");

/// One limit on the memory that the process can still take.
struct MemoryLimit {
  std::string name;  // Processes of one host that have a limit of the same name share it.
  std::uint64_t available;
};

/// The limits of the host, of `ulimit -v`, and of the process's cgroup and its ancestors (set by containers,
/// Slurm and systemd). `root` is the folder that contains proc and sys.
std::vector<MemoryLimit> memory_limits(const std::filesystem::path& root = "/");
/// The smallest of those limits.
std::uint64_t available_memory();

}  // namespace adlda
