#pragma once

#include <chrono>
#include <utility>

namespace adlda {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// The seconds so far; then it starts again.
  double lap() {
    const auto earlier = std::exchange(start_, Clock::now());
    return std::chrono::duration<double>(start_ - earlier).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace adlda
