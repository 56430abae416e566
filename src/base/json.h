#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace adlda {

/// Keys keep their order. Per-document output rows use `json_string` instead, for speed.
using Json = nlohmann::ordered_json;

/// `number` with at most this many significant digits. A whole one is written without a fraction.
Json rounded(double number, int digits = 17);

/// `value` on one line, ending in a newline.
std::string json_text(const Json& value);

}  // namespace adlda
