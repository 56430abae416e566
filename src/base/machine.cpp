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

/// The number after the word `label` in a /proc or /sys file, or the first number if there is no label.
std::optional<std::uint64_t> kernel_figure(const std::filesystem::path& path, std::string_view label = {}) {
  std::ifstream table(path);
  for (std::string word; !label.empty() && word != label && table >> word;) {
  }
  std::uint64_t figure = 0;
  if (table >> figure) return figure;
  return std::nullopt;
}

std::uint64_t room_under(std::uint64_t limit, std::uint64_t used) { return limit - std::min(limit, used); }

/// The folders of the process's cgroup and its ancestors, for cgroup v2 and for v1's `controller`.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root,
                                                  const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       getline(groups, number, ':') && getline(groups, controllers, ':') && getline(groups, group);) {
    if (!controllers.empty() && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup");
    if (!controllers.empty()) folders.back() /= controller;
    for (const auto& part : std::filesystem::path(group).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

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

std::size_t core_budget(const std::filesystem::path& root) {
  std::size_t cores = allowed_cores().size();
  for (const std::filesystem::path& group : control_groups(root, "cpu")) {
    std::int64_t quota = 0;  // "max" or -1 where there is none.
    std::int64_t period = 0;
    const bool is_read = std::ifstream(group / "cpu.max") >> quota >> period ||
                         (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                          std::ifstream(group / "cpu.cfs_period_us") >> period);
    if (is_read && quota > 0 && period > 0) cores = std::min(cores, divide_up(quota, period));
  }
  return cores;
}

std::vector<MemoryLimit> memory_limits(const std::filesystem::path& root) {
  std::vector<MemoryLimit> limits{
      {"", kernel_figure(root / "proc/meminfo", "MemAvailable:").value_or(unlimited / 1024) * 1024}};
  for (const std::filesystem::path& group : control_groups(root, "memory")) {
    // The page cache also counts towards a cgroup's usage, but can be reclaimed, so it is left out.
    for (const auto& [file, used] :
         {std::pair("memory.max", "anon"), std::pair("memory.limit_in_bytes", "total_rss")}) {
      if (const auto limit = kernel_figure(group / file))
        limits.push_back(
            {group / file, room_under(*limit, kernel_figure(group / "memory.stat", used).value_or(0))});
    }
  }
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &addresses);
  limits.push_back({"the ulimit -v of process " + std::to_string(::getpid()),
                    room_under(addresses.rlim_cur,
                               kernel_figure(root / "proc/self/status", "VmSize:").value_or(0) * 1024)});
  return limits;
}

std::uint64_t available_memory() {
  return std::ranges::min(memory_limits(), {}, &MemoryLimit::available).available;
}

}  // namespace adlda
