#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace adlda {

/// A rank's threads. The caller is worker 0, and the only one that may communicate.
class ThreadPool {
 public:
  using Task = std::function<void(std::size_t item, std::size_t worker)>;

  explicit ThreadPool(std::size_t size);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  std::size_t size() const { return helpers_.size() + 1; }

  /// Runs `task` for items 0 to count - 1, each on whichever worker is free. Rethrows if a task throws.
  void for_each(std::size_t count, const Task& task);

 private:
  void serve(std::size_t worker);
  void drain(std::size_t worker);
  void dismiss();

  std::mutex mutex_;
  std::condition_variable changed_;
  const Task* task_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::size_t round_ = 0;
  std::size_t busy_ = 0;
  bool closing_ = false;
  std::exception_ptr error_;
  std::vector<std::thread> helpers_;
};

/// Work that nothing waits for yet, such as reading the next batch.
struct Chores {
  std::size_t count = 0;
  std::function<void(std::size_t)> run{};

  /// `threads.for_each(num_items, task)`, with the chores as further items. They go first, since they are
  /// few and may be long.
  void do_beside(ThreadPool& threads, std::size_t num_items, const ThreadPool::Task& task) const {
    threads.for_each(count + num_items, [&](std::size_t item, std::size_t worker) {
      item < count ? run(item) : task(item - count, worker);
    });
  }
};

/// Per-worker state, aligned to prevent false sharing.
template <class T>
struct alignas(128) Unshared : T {
  using T::T;
};

}  // namespace adlda
