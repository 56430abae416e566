#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace adlda {

struct FileLine {
  std::string file;
  std::uint64_t line = 0;
};

/// An error that the user can correct, in a file, an option or a folder. Programs exit with status 2.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(std::string_view cause, std::string_view remedy);
  InputError(const FileLine& at, std::string_view cause, std::string_view remedy);
};

/// An error in one record, after which the reader can continue with the next.
class BadRecord : public InputError {
 public:
  BadRecord(const FileLine& at, std::string_view cause, std::string_view remedy)
      : InputError(at, cause, remedy), remedy_size_(remedy.size()) {}

  std::string_view place_and_cause() const {
    const std::string_view message = what();
    return message.substr(0, message.size() - remedy_size_ - 2);
  }

 private:
  std::size_t remedy_size_;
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

/// UTF-8 `text`, cut after a whole character and marked with "..." if it has more than `max_bytes`.
std::string shortened(std::string_view text, std::size_t max_bytes);

/// `text` quoted, shortened and without control characters or private data, for use in a message.
std::string excerpt(std::string_view text);

std::string system_reason();

/// Receives the library's notes and warnings for the user. The default discards them.
class Messages {
 public:
  virtual ~Messages() = default;
  virtual void note(const std::string& /*text*/) {}
  virtual void warn(const std::string& /*text*/) {}
};

}  // namespace adlda
