#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace adlda {

/// As a clock in the user's zone shows it.
using LocalTime = std::chrono::local_seconds;

constexpr std::string_view time_spellings =
    "2020-02-12T08:05:00+08:00 (ISO 8601), 2020/2/12 8:05, 2020年2月12日, Wed Feb 12 08:05:00 +0800 2020, or "
    "Unix seconds or milliseconds";

/// Reads dates and times through ICU. Not thread-safe.
class TimeParser {
 public:
  /// `zone` places times that have a zone or are Unix times; others stay as they are written. Throws
  /// InputError unless it is a name such as Asia/Shanghai, or an offset such as +08:00.
  explicit TimeParser(const std::string& zone);
  ~TimeParser();

  /// Nothing unless `text` is one of `time_spellings`.
  std::optional<LocalTime> parse(std::string_view text);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace adlda
