#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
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

/// `threads.for_each`, for items so small that a worker should take a run of them at a time.
inline void for_each_in_runs(ThreadPool& threads, std::size_t count, const ThreadPool::Task& task) {
  constexpr std::size_t run_size = 32;
  threads.for_each((count + run_size - 1) / run_size, [&](std::size_t run, std::size_t worker) {
    for (std::size_t item = run * run_size; item < std::min(count, (run + 1) * run_size); ++item)
      task(item, worker);
  });
}

/// The results of `make(item)` for items 0 to count - 1, each made by whichever worker is free.
template <class Make>
auto make_each(ThreadPool& threads, std::size_t count, Make make) {
  using Made = std::invoke_result_t<Make, std::size_t>;
  std::vector<std::optional<Made>> made(count);
  threads.for_each(count, [&](std::size_t item, std::size_t) { made[item].emplace(make(item)); });
  std::vector<Made> all;
  all.reserve(count);
  for (std::optional<Made>& one : made) all.push_back(std::move(*one));
  return all;
}

/// Work that nothing waits for yet, such as reading the next batch.
using Chores = std::vector<std::function<void()>>;

/// `threads.for_each(count, task)`, with the chores as further items. They go first, since they may be long.
inline void for_each_beside(const Chores& chores, ThreadPool& threads, std::size_t count,
                            const ThreadPool::Task& task) {
  threads.for_each(chores.size() + count, [&](std::size_t item, std::size_t worker) {
    item < chores.size() ? chores[item]() : task(item - chores.size(), worker);
  });
}

/// Per-worker state, aligned to prevent false sharing.
template <class T>
struct alignas(128) Unshared : T {
  using T::T;
};

}  // namespace adlda
