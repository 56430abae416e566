#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "options/table.h"

namespace adlda {

/// Why a timestamp could not be parsed.
struct UnreadTime {
  std::string cause;  // It follows "the time '...'".
  std::string remedy;
};

/// Reads one column's times, with strptime(3) and the system's time zones. Not thread-safe.
class TimeParser {
 public:
  /// Throws InputError for an unknown zone or an invalid format.
  explicit TimeParser(const Options& options, Clock clock = Clock::universal);
  ~TimeParser();

  /// The time since 1970 on the clock. Throws UnreadTime. An unambiguous date such as 25/02/2020 fixes the
  /// day-month order for later dates.
  std::chrono::seconds parse(std::string_view text);

  /// That order, if it is fixed.
  std::optional<bool>& is_day_first();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace adlda
