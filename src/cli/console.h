#pragma once

#include <string_view>

#include "base/errors.h"

namespace adlda {

/// Writes messages to standard error and results to standard output. It is silent on ranks other than 0.
class Console final : public Messages {
 public:
  Console(std::string_view program, bool speaks) : program_(program), speaks_(speaks) {}

  void note(const std::string& text) override;
  void warn(const std::string& text) override;
  void error(const std::string& text);
  /// A line that the next one overwrites. For terminals only.
  void status(const std::string& text);

  /// Throws if it cannot be written, as on a full disk.
  void result(std::string_view text);
  /// Like `result`, for text that is only informative: a write error, such as a closed pipe, is ignored.
  void summary(std::string_view text);

 private:
  void say(const std::string& text);

  std::string program_;
  bool speaks_;
  bool status_shown_ = false;
};

}  // namespace adlda
