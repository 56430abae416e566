#include "base/errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace adlda {

InputError::InputError(std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}; {}", cause, remedy)) {}

InputError::InputError(const FileLine& at, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}:{}: {}; {}", at.file, at.line, cause, remedy)) {}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;  // A whole character.
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace adlda
