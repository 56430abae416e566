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

/// One call from Python. Its work runs on a thread of its own, which touches no Python object. The caller's
/// thread waits without the GIL, and does all that needs it: reading the documents, warnings, the progress
/// bar and signals. So Ctrl-C need not wait for a sweep to end, and an iterator stays on the thread that made
/// it.
class Call final : public Messages, public TrainingObserver, public std::enable_shared_from_this<Call> {
 public:
  /// `host` is an `adlda._call.Host`.
  explicit Call(nb::handle host);

  /// Returns `work(workers)`. If Python raises, the work is asked to stop and left to wind down, so it must
  /// own all that it uses but this.
  template <class Work>
  auto run(Work work) {
    const auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Workers>>>();
    run_to_end([result, work = std::move(work)](Workers workers) { result->emplace(work(workers)); });
    return std::move(**result);
  }

  // The rest is for the work.

  /// Runs `request` on the caller's thread, with the GIL. Throws StoppedOnRequest if the caller has left.
  using Request = std::function<void(nb::handle host)>;
  void ask(const Request& request);

  void warn(const std::string& text) override;
  void on_start(TrainingSession& session) override;
  void on_init_step(TrainingSession& session, const Initializer& initializer, bool stops) override;
  void on_sweep(TrainingSession& session, const SweepReport& report) override;

 private:
  void run_to_end(std::function<void(Workers)> work);
  void execute(const std::function<void(Workers)>& work);
  /// False once the work has ended.
  bool serve();
  void leave();
  void set_progress(double share, std::string status);

  nb::handle host_;
  std::size_t num_threads_;
  bool is_brief_;  // Then a thread would cost more than the work, which the caller's does.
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
