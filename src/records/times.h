#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#pragma once

namespace adlda {

/// As a clock in the user's zone shows it.
using LocalTime = std::chrono::local_seconds;

constexpr std::string_view time_spellings =
    "2020-02-12T08:05:00+08:00 (ISO 8601), 2020/2/12 8:05 PM, 2020年2月12日, Wed, 12 Feb 2020 08:05:00 GMT, "
    "or Unix time";

struct TimeOptions {
  std::string zone;    // Such as Asia/Shanghai or +08:00. It places times that have a zone, and Unix times.
  std::string format;  // A pattern of strptime(3), or "spreadsheet". If empty, each time shows its own form.
  std::optional<int> year;  // For times that lack one.
  /// Without `zone`: whether a time with an offset stays as its own clock shows it. Otherwise it goes to UTC.
  bool keeps_own_clock = false;
};

/// Why a text is no time.
struct UnreadTime {
  std::string cause;  // It follows "the time '...'".
  std::string remedy;
};

/// Reads one column's times, with strptime(3) and the system's time zones. Not thread-safe.
class TimeParser {
 public:
  /// Throws InputError for an unknown zone, or a format that is none.
  explicit TimeParser(const TimeOptions& options);
  ~TimeParser();

  /// Throws UnreadTime. A date such as 25/02/2020 settles the order of day and month for those after it.
  LocalTime parse(std::string_view text);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace adlda
