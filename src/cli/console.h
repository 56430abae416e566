#pragma once

#include <string_view>

#include "base/errors.h"

namespace adlda {

/// Standard error for people, and standard output for results. Only rank 0's says anything.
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
  /// For what only sums up files that are written anyway. It never throws, since its reader may have gone.
  void summary(std::string_view text);

 private:
  void say(const std::string& text);

  std::string program_;
  bool speaks_;
  bool status_shown_ = false;
};

}  // namespace adlda
