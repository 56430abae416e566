#include "base/thread_pool.h"

#include <utility>

namespace adlda {

ThreadPool::ThreadPool(std::size_t size) {
  try {
    for (std::size_t worker = 1; worker < size; ++worker)
      helpers_.emplace_back([this, worker] { serve(worker); });
  } catch (...) {
    dismiss();
    throw;
  }
}

ThreadPool::~ThreadPool() { dismiss(); }

void ThreadPool::dismiss() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::for_each(std::size_t count, const Task& task) {
  if (count <= 1 || helpers_.empty()) {
    for (std::size_t item = 0; item < count; ++item) task(item, 0);
    return;
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  busy_ = helpers_.size();
  ++round_;
  lock.unlock();
  changed_.notify_all();
  drain(0);
  lock.lock();
  changed_.wait(lock, [&] { return busy_ == 0; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::serve(std::size_t worker) {
  std::unique_lock lock(mutex_);
  for (std::size_t served = 0;; ++served) {
    changed_.wait(lock, [&] { return closing_ || round_ > served; });
    if (closing_) return;
    lock.unlock();
    drain(worker);
    lock.lock();
    if (--busy_ == 0) changed_.notify_all();
  }
}

void ThreadPool::drain(std::size_t worker) {
  try {
    for (std::size_t item = next_++; item < count_; item = next_++) (*task_)(item, worker);
  } catch (...) {
    const std::lock_guard lock(mutex_);
    error_ = std::current_exception();
  }
}

}  // namespace adlda
