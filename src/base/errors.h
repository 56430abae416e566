#pragma once

#include <string>
#include <string_view>

#include "adlda/errors.h"

namespace adlda {

using FileLine = InputError::Place;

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

/// A message holds an option as these two marks around its id, a space and any value. Each front end replaces
/// that with its own spelling. `excerpt` removes both marks from users' text.
constexpr char option_opening = '\x02';
constexpr char option_closing = '\x03';
/// An option in a message, for code that does not know the table of options.
std::string option_named(std::string_view id, std::string_view value = {});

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
  /// A fact that only someone who has asked for the whole log needs.
  virtual void detail(const std::string& /*text*/) {}
  virtual void warn(const std::string& /*text*/) {}
};

}  // namespace adlda
