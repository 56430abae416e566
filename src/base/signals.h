#pragma once

#include <atomic>

namespace adlda {

// Signal handling for programs. The library installs no handler by itself.

/// Set once a signal has asked for a stop. A global, since a handler can reach nothing else.
inline std::atomic<bool> stop_signalled = false;

/// From now on SIGUSR1, SIGTERM, SIGINT, SIGHUP and SIGXCPU only set `stop_signalled`, and a closed pipe is
/// a write error. A second SIGINT ends the process.
void stop_on_signals();

/// From now on a signal that ends the process first removes the files of all `RemovedOnSignal`s.
void clean_up_on_signals();

/// Registers an unfinished file for that removal. `path` must outlive this object.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const char* path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();

 private:
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace adlda
