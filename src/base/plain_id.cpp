#include "base/plain_id.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
#include "base/unicode.h"

namespace adlda {

std::string plain_id(std::string_view id) {
  std::string plain(id);
  // Full-width digits start with this byte.
  if (id.find('\xEF') != std::string_view::npos && parse_number<double>(fold(id))) plain = fold(id);
  if (plain.ends_with(".0") && plain.size() > 2 && plain.find_first_not_of("-0123456789") == plain.size() - 2)
    plain.resize(plain.size() - 2);
  // A spreadsheet rounds what has twelve digits or more, and then the id is lost.
  const auto number = plain.find('+', 1) == std::string::npos ? std::nullopt : parse_number<double>(plain);
  return number && std::abs(*number) < 1e11 && *number == std::floor(*number) ? fmt::format("{:.0f}", *number)
                                                                              : plain;
}

}  // namespace adlda
