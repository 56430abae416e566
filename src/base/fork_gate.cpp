#include "base/fork_gate.h"

#include <pthread.h>

#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/errors.h"

namespace adlda {
namespace {

struct ForkGate {
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t num_barriers = 0;  // A thread counts once, however deeply it has nested them.
  std::size_t num_forks = 0;     // Those that are waiting.
  std::size_t num_tasks = 0;
  std::atomic<bool> is_exiting = false;
  std::set<const std::function<void()>*> preparations;
};

thread_local std::size_t barrier_depth = 0;

ForkGate& fork_gate();

void close_fork_gate() {
  ForkGate& gate = fork_gate();
  std::unique_lock lock(gate.mutex);
  ++gate.num_forks;
  gate.changed.wait(lock, [&] { return gate.num_barriers == 0; });
  --gate.num_forks;
  for (const auto* prepare : gate.preparations) (*prepare)();
  lock.release();  // The mutex stays locked across the fork.
}

void open_fork_gate_in_parent() {
  fork_gate().changed.notify_all();
  fork_gate().mutex.unlock();
}

void open_fork_gate_in_child() {
  ForkGate& gate = fork_gate();
  std::construct_at(&gate.changed);  // It still lists waiting threads of the parent.
  gate.num_forks = 0;
  gate.mutex.unlock();
}

void end_background_tasks() {
  ForkGate& gate = fork_gate();
  std::unique_lock lock(gate.mutex);
  gate.is_exiting = true;
  gate.changed.wait(lock, [&] { return gate.num_tasks == 0; });
}

/// It is never destroyed, since threads may still use it while the process ends.
ForkGate& fork_gate() {
  static ForkGate* const gate = [] {
    ::pthread_atfork(close_fork_gate, open_fork_gate_in_parent, open_fork_gate_in_child);
    return new ForkGate();
  }();
  return *gate;
}

}  // namespace

ForkBarrier::ForkBarrier() {
  if (barrier_depth++ > 0) return;
  ForkGate& gate = fork_gate();
  std::unique_lock lock(gate.mutex);
  gate.changed.wait(lock, [&] { return gate.num_forks == 0; });
  ++gate.num_barriers;
}

ForkBarrier::~ForkBarrier() {
  if (--barrier_depth > 0) return;
  ForkGate& gate = fork_gate();
  const std::lock_guard lock(gate.mutex);
  if (--gate.num_barriers == 0 && gate.num_forks > 0) gate.changed.notify_all();
}

BeforeFork::BeforeFork(std::function<void()> prepare) : prepare_(std::move(prepare)) {
  const std::lock_guard lock(fork_gate().mutex);
  fork_gate().preparations.insert(&prepare_);
}

BeforeFork::~BeforeFork() {
  const std::lock_guard lock(fork_gate().mutex);
  fork_gate().preparations.erase(&prepare_);
}

BackgroundTask::~BackgroundTask() {
  is_unwanted_ = true;
  std::unique_lock lock(fork_gate().mutex);
  fork_gate().changed.wait(lock, [&] { return !is_running_; });
}

void BackgroundTask::start(std::function<void()> work) {
  // This is registered late so that it runs before the static objects that the work uses are destroyed.
  [[maybe_unused]] static const int registered = std::atexit(end_background_tasks);
  ForkGate& gate = fork_gate();
  const std::lock_guard lock(gate.mutex);
  if (is_running_ || is_unwanted_ || gate.is_exiting) return;
  std::thread([this, &gate, work = std::move(work)]() mutable {
    barrier_depth = 1;  // `start` has counted this thread's barrier, so that no fork comes before it.
    try {
      std::exchange(work, nullptr)();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): there is no caller to tell.
    }
    const std::lock_guard ending(gate.mutex);
    is_running_ = false;
    --gate.num_tasks;
    --gate.num_barriers;
    gate.changed.notify_all();
  }).detach();
  is_running_ = true;
  ++gate.num_tasks;
  ++gate.num_barriers;
}

void BackgroundTask::stop_if_unwanted() const {
  if (is_unwanted_ || fork_gate().is_exiting) throw StoppedOnRequest("in the background");
}

}  // namespace adlda
