#include "base/parallel_map.h"

#include <algorithm>

#include "base/aligned.h"

namespace adlda {

std::optional<FirstBadItem> for_each_until_bad(ThreadPool& threads, std::size_t count,
                                               const ThreadPool::Task& task, const Chores& chores) {
  constexpr std::size_t chunk_size = 16;
  std::optional<FirstBadItem> first;
  std::mutex mutex;
  for_each_beside(chores, threads, divide_up(count, chunk_size), [&](std::size_t chunk, std::size_t worker) {
    std::size_t index = chunk * chunk_size;
    try {
      for (; index < std::min(count, (chunk + 1) * chunk_size); ++index) task(index, worker);
    } catch (const InputError& error) {
      const std::lock_guard lock(mutex);
      if (!first || index < first->index) first = {index, error.what()};
    }
  });
  return first;
}

}  // namespace adlda
