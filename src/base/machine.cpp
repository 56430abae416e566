#include "base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>

#include "base/aligned.h"

namespace adlda {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `label` in one of the kernel's tables, or its first if there is no label.
std::optional<std::uint64_t> kernel_figure(const char* path, std::string_view label = {}) {
  std::ifstream table(path);
  for (std::string word; !label.empty() && word != label && table >> word;) {
  }
  std::uint64_t figure = 0;
  if (table >> figure) return figure;
  return std::nullopt;
}

std::uint64_t room_under(std::uint64_t limit, std::uint64_t used) { return limit - std::min(limit, used); }

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::vector<int> allowed_cores() {
  cpu_set_t mask;
  if (::sched_getaffinity(0, sizeof mask, &mask) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
  return cores;
}

std::size_t core_budget() {
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  std::size_t quota = 0;
  std::size_t period = 0;
  const std::size_t cores = allowed_cores().size();
  return limit >> quota >> period && period > 0 ? std::min(cores, divide_up(quota, period)) : cores;
}

std::uint64_t available_memory() {
  const std::uint64_t host =
      kernel_figure("/proc/meminfo", "MemAvailable:").value_or(unlimited / 1024) * 1024;
  const std::uint64_t container = room_under(kernel_figure("/sys/fs/cgroup/memory.max").value_or(unlimited),
                                             kernel_figure("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &addresses);
  const std::uint64_t process =
      room_under(addresses.rlim_cur, kernel_figure("/proc/self/status", "VmSize:").value_or(0) * 1024);
  return std::min({host, container, process});
}

}  // namespace adlda
