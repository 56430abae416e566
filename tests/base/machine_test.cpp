#include "base/machine.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("the memory limit of any control group above the process counts", "[base]") {
  const TemporaryFolder root;
  const auto put = [&](const std::string& name, std::string_view contents) {
    std::filesystem::create_directories((root / name).parent_path());
    root.write(name, contents);
  };
  put("proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 50 kB\n");
  SECTION("under version 2") {
    put("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    put("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    put("sys/fs/cgroup/slurm/job_7/memory.max", "9000\n");
    put("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 2000\nfile 6000\n");
    put("sys/fs/cgroup/slurm/job_8/memory.max", "10\n");
  }
  SECTION("under version 1") {
    put("proc/self/cgroup", "5:cpu,cpuacct:/job_8\n4:memory:/job_7/step_0\n");
    put("sys/fs/cgroup/memory/job_7/memory.limit_in_bytes", "9000\n");
    put("sys/fs/cgroup/memory/job_7/memory.stat", "rss 5\ntotal_rss 2000\n");
    put("sys/fs/cgroup/memory/job_8/memory.limit_in_bytes", "10\n");
  }
  const MemoryLimit least = std::ranges::min(memory_limits(root / ""), {}, &MemoryLimit::available);
  CHECK(least.available == 7000);
  CHECK_THAT(least.name, contains("job_7"));
}

TEST_CASE("a quota on the processor's time counts under both versions of control groups", "[base]") {
  const TemporaryFolder root;
  const auto put = [&](const std::string& name, std::string_view contents) {
    std::filesystem::create_directories((root / name).parent_path());
    root.write(name, contents);
  };
  put("proc/self/cgroup", "4:cpu,cpuacct:/job\n0::/job\n");
  put("sys/fs/cgroup/job/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  CHECK(core_budget(root / "") == allowed_cores().size());
  SECTION("under version 2") { put("sys/fs/cgroup/job/cpu.max", "50000 100000\n"); }
  SECTION("under version 1") { put("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "100000\n"); }
  CHECK(core_budget(root / "") == 1);
}

}  // namespace adlda
