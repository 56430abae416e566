#include "base/thread_pool.h"

#include "support/catch.h"

namespace adlda {

TEST_CASE("a pool runs each item once, and survives a task that throws", "[base]") {
  ThreadPool threads(4);
  std::vector<int> runs(1000);
  for (int round = 0; round < 50; ++round) {
    threads.for_each(runs.size(), [&](std::size_t item, std::size_t) { ++runs[item]; });
    CHECK_THROWS_WITH(threads.for_each(9, [](std::size_t, std::size_t) { throw std::runtime_error("lost"); }),
                      "lost");
  }
  CHECK(runs == std::vector<int>(1000, 50));
}

}  // namespace adlda
