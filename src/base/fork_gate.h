#pragma once

#include <atomic>
#include <functional>

// A forked process has only the thread that forked. A lock that another thread held would never be released
// there, and SQLite forbids using a connection on both sides. So a fork waits until no such work is under
// way.
namespace adlda {

/// Holds off forks while it exists. It may be nested. Make it before taking any lock, and under it never wait
/// for Python, whose forking thread holds the GIL, nor for a thread that has still to make one.
class ForkBarrier {
 public:
  ForkBarrier();
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;
  ~ForkBarrier();
};

/// While it exists, `prepare` is called before each fork, once no ForkBarrier is left.
class BeforeFork {
 public:
  explicit BeforeFork(std::function<void()> prepare);
  BeforeFork(const BeforeFork&) = delete;
  BeforeFork& operator=(const BeforeFork&) = delete;
  ~BeforeFork();

 private:
  std::function<void()> prepare_;
};

/// A thread for work that no caller waits for. Forks and the end of the process do wait for it.
class BackgroundTask {
 public:
  BackgroundTask() = default;
  BackgroundTask(const BackgroundTask&) = delete;
  BackgroundTask& operator=(const BackgroundTask&) = delete;
  /// Asks the work to stop, and waits for it.
  ~BackgroundTask();

  /// Does nothing if earlier work is still running. The caller must hold a ForkBarrier. What `work` throws is
  /// dropped, so it must be work that can be tried again.
  void start(std::function<void()> work);
  /// For long work to call now and then. Throws StoppedOnRequest if the owner or the process is ending.
  void stop_if_unwanted() const;

 private:
  bool is_running_ = false;  // Guarded by the gate's mutex.
  std::atomic<bool> is_unwanted_ = false;
};

}  // namespace adlda
