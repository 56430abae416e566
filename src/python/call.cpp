#include "python/call.h"

#include "base/machine.h"
#include "train/session.h"

namespace adlda {
namespace {

constexpr std::chrono::milliseconds tick{50};
/// How long an interrupted call waits for its work to stop. Most work stops sooner, leaving no thread.
constexpr std::chrono::milliseconds patience{300};

/// As scikit-learn counts: -1 is all cores, -2 all but one.
std::size_t threads_for(int jobs) {
  return static_cast<std::size_t>(jobs > 0 ? jobs : std::max(1, static_cast<int>(core_budget()) + 1 + jobs));
}

}  // namespace

Call::Call(nb::handle host) : host_(host), is_brief_(nb::cast<bool>(host.attr("is_brief"))) {
  num_threads_ = is_brief_ ? 1 : std::min(threads_for(nb::cast<int>(host.attr("n_jobs"))), max_threads);
}

void Call::execute(const std::function<void(Workers)>& work) {
  SingleProcess alone;
  ThreadPool threads(num_threads_);
  work({alone, threads, &has_left_});
}

void Call::run_to_end(std::function<void(Workers)> work) {
  if (is_brief_) {
    const nb::gil_scoped_release released;
    return execute(work);
  }
  std::thread([call = shared_from_this(), work = std::move(work)] {
    std::exception_ptr error;
    try {
      call->execute(work);
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock(call->mutex_);
    call->error_ = std::move(error);
    call->has_ended_ = true;
    call->changed_.notify_all();
  }).detach();
  try {
    while (serve()) {
    }
  } catch (const std::exception&) {
    leave();
    throw;
  }
  if (error_) std::rethrow_exception(error_);
}

bool Call::serve() {
  const Request* request = nullptr;
  double share = 0;
  std::string status;
  {
    const nb::gil_scoped_release released;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, tick, [&] { return has_ended_ || request_ != nullptr; });
    if (has_ended_) return false;
    std::tie(request, share, status) = std::tie(request_, share_, status_);
  }
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  host_.attr("show")(share, to_message(status));
  if (request == nullptr) return true;
  (*request)(host_);
  const std::lock_guard lock(mutex_);
  request_ = nullptr;
  changed_.notify_all();
  return true;
}

void Call::leave() {
  const nb::gil_scoped_release released;
  std::unique_lock lock(mutex_);
  has_left_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, patience, [&] { return has_ended_; });
}

void Call::ask(const Request& request) {
  if (is_brief_) {
    const nb::gil_scoped_acquire acquired;
    return request(host_);
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return request_ == nullptr || has_left_; });
  request_ = &request;
  changed_.notify_all();
  changed_.wait(lock, [&] { return request_ != &request || has_left_; });
  if (has_left_) throw StoppedOnRequest("from Python");
}

void Call::warn(const std::string& text) {
  ask([&](nb::handle host) { host.attr("warn")(to_message(text)); });
}

void Call::set_progress(double share, std::string status) {
  const std::lock_guard lock(mutex_);
  share_ = share;
  status_ = std::move(status);
}

void Call::on_start(TrainingSession& /*session*/) { set_progress(0, "initializing"); }

void Call::on_init_step(TrainingSession& session, const Initializer& initializer, bool /*saves*/) {
  init_work_ = initializer.work_done();
  set_progress(
      init_work_ / (init_work_ + initializer.work_left() + static_cast<double>(session.expected_sweeps())),
      "initializing");
}

void Call::on_sweep(TrainingSession& session, const SweepReport& report) {
  const std::uint64_t sweeps = session.expected_sweeps();
  if (report.quality) quality_ = fmt::format(", NPMI {:.3f}", report.quality->coherence.npmi);
  set_progress((init_work_ + static_cast<double>(report.sweep)) / (init_work_ + static_cast<double>(sweeps)),
               fmt::format("sweep {}/{}{}{}", report.sweep,
                           session.stops_at_convergence() && !report.is_last ? "~" : "", sweeps, quality_));
}

}  // namespace adlda
