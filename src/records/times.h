#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "options/table.h"

namespace adlda {

/// As a clock in the user's zone shows it.
using LocalTime = std::chrono::local_seconds;

/// Why a text is no time.
struct UnreadTime {
  std::string cause;  // It follows "the time '...'".
  std::string remedy;
};

/// Reads one column's times, with strptime(3) and the system's time zones. Not thread-safe.
class TimeParser {
 public:
  /// Throws InputError for an unknown zone, or a format that is none.
  explicit TimeParser(const Options& options);
  ~TimeParser();

  /// Throws UnreadTime. A date such as 25/02/2020 settles the order of day and month for those after it.
  LocalTime parse(std::string_view text);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace adlda
