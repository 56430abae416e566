#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What this process may use of the host that it runs on.
namespace adlda {

std::string host_name();

/// The processors that the process may be scheduled on.
std::vector<int> allowed_cores();

/// How many cores' worth of time the process can get: fewer than `allowed_cores` under a container's quota.
std::size_t core_budget();

/// The bytes that the process can still take, within the host's, the container's and `ulimit -v`'s limits.
std::uint64_t available_memory();

}  // namespace adlda
