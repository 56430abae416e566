#include "base/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/private_data.h"

namespace adlda {

InputError::InputError(std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}; {}", cause, remedy)) {}

InputError::InputError(const FileLine& at, std::string_view cause, std::string_view remedy)
    : std::runtime_error(fmt::format("{}:{}: {}; {}", at.file, at.line, cause, remedy)) {}

LaterVersion::LaterVersion(const std::string& file, std::string_view novelty)
    : InputError(fmt::format("{} is from a later version of adlda: it has {}", file, novelty),
                 "upgrade adlda") {}

std::string option_named(std::string_view id, std::string_view value) {
  return fmt::format("{}{} {}{}", option_opening, id, value, option_closing);
}

std::string shortened(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && (text[max_bytes] & 0xC0) == 0x80) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t shown_bytes = 60;
  // What is private must be seen whole, before the cut.
  std::string shown = shortened(value_without_private(shortened(text, 4 * shown_bytes)), shown_bytes);
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}'", shown);
}

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace adlda
