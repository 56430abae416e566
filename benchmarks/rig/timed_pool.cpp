// Takes the place of src/base/thread_pool.cpp. It runs the tasks one after the other, times each, and gives
// it to the worker that would be free first. So a round of few or unequal tasks costs what it would on a
// server.
#include <sys/prctl.h>

#include <algorithm>
#include <utility>

#include "base/thread_pool.h"
#include "clock.h"

namespace adlda {
namespace {

/// What it costs to wake a thread for a round, and to hear that it is done. They queue for one lock.
constexpr double waking_seconds = 3e-6;

}  // namespace

ThreadPool::ThreadPool(std::size_t size) : helpers_(size - 1) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::for_each(std::size_t count, const Task& task) {
  if (count <= 1 || helpers_.empty()) {
    for (std::size_t item = 0; item < count; ++item) task(item, 0);
    return;
  }
  ::prctl(PR_SET_NAME, "shared");  // With these names, `perf report --comms serial` shows what is not shared.
  std::vector<double> busy(size());
  const double start = rig::processor_seconds();
  double before = start;
  for (std::size_t item = 0; item < count; ++item) {
    const auto first_free = std::ranges::min_element(busy);
    task(item, static_cast<std::size_t>(first_free - busy.begin()));
    const double after = rig::processor_seconds();
    *first_free += after - std::exchange(before, after);
  }
  const double longest = std::ranges::max(busy) + waking_seconds * static_cast<double>(helpers_.size());
  rig::overlapped_seconds += before - start - longest;
  rig::round_seconds += longest;
  ::prctl(PR_SET_NAME, "serial");
}

}  // namespace adlda
