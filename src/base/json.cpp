#include "base/json.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"

namespace adlda {

Json rounded(double number, int digits) {
  const double kept = parse_number<double>(fmt::format("{:.{}g}", number, digits)).value_or(number);
  if (std::abs(kept) < 0x1p53 && kept == std::trunc(kept)) return static_cast<std::int64_t>(kept);
  return kept;
}

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace adlda
