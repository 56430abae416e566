#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

// Every failure is a std::runtime_error that says what is wrong. One that has none of these types, such as a
// full disk, is no fault of the caller's.
namespace adlda {

/// An error that the user can correct, in a text, a file or an option. Programs exit with status 2.
class InputError : public std::runtime_error {
 public:
  struct Place {
    std::string file;
    std::uint64_t line = 0;
  };

  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(std::string_view cause, std::string_view remedy);
  InputError(const Place& at, std::string_view cause, std::string_view remedy);
};

/// A path that the system refuses, with its `errno`.
class PathError : public InputError {
 public:
  PathError(int code, std::string_view cause, std::string_view remedy)
      : InputError(cause, remedy), code_(code) {}
  int code() const { return code_; }

 private:
  int code_;
};

/// A stored file that is truncated or altered, or is not of the kind that was asked for.
class DamagedFile : public InputError {
 public:
  using InputError::InputError;
};

/// A stored file that may well be intact, but is in a format newer than this build.
class LaterVersion : public InputError {
 public:
  /// `novelty` says what the file has that this build lacks.
  LaterVersion(const std::string& file, std::string_view novelty);
};

/// The caller asked the work to stop.
class StoppedOnRequest final : public std::runtime_error {
 public:
  static constexpr std::string_view prefix = "stopped on request ";
  explicit StoppedOnRequest(const std::string& when) : std::runtime_error(std::string(prefix) + when) {}
};

}  // namespace adlda
