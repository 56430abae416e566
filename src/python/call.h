#pragma once

#include <nanobind/nanobind.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "base/communicator.h"
#include "python/request.h"
#include "train/observer.h"

namespace adlda {

/// One call from Python. The work runs on its own thread, which touches no Python object. The calling thread
/// waits without the GIL, and does everything that needs it: reading documents, warnings, the progress bar
/// and signals. So Ctrl-C need not wait for a sweep to end, and an iterator stays on the thread that made it.
class Call final : public Messages, public TrainingObserver, public std::enable_shared_from_this<Call> {
 public:
  /// `host` is an `adlda._call.Host`.
  explicit Call(nb::handle host);

  /// Returns `work(workers)`. If Python raises, the work is asked to stop but may outlive the call, so it
  /// must own everything that it uses, except this object.
  template <class Work>
  auto run(Work work) {
    const auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Workers>>>();
    run_to_end([result, work = std::move(work)](Workers workers) { result->emplace(work(workers)); });
    return std::move(**result);
  }

  // The functions below are called by the work.

  /// Runs `request` on the caller's thread, with the GIL. Throws StoppedOnRequest if the caller has left.
  using Request = std::function<void(nb::handle host)>;
  void ask(const Request& request);

  void warn(const std::string& text) override;
  void on_start(TrainingSession& session) override;
  void on_init_step(TrainingSession& session, const Initializer& initializer, bool saves) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  void run_to_end(std::function<void(Workers)> work);
  void execute(const std::function<void(Workers)>& work);
  /// Waits a tick, then handles signals, progress and any request. Returns false once the work has ended.
  bool serve();
  void leave();
  void set_progress(double share, std::string status);

  nb::handle host_;
  std::size_t num_threads_;
  bool is_brief_;  // If so, the work runs on the calling thread, since a new one would cost more.
  std::atomic<bool> has_left_ = false;
  double init_work_ = 0;  // In sweeps.
  std::string quality_;

  std::mutex mutex_;
  std::condition_variable changed_;
  const Request* request_ = nullptr;
  double share_ = 0;
  std::string status_;
  bool has_ended_ = false;
  std::exception_ptr error_;
};

}  // namespace adlda
