#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace adlda {

/// For all JSON but the rows that are written for each document. Keys keep their order.
using Json = nlohmann::ordered_json;

/// `number` with at most this many significant digits. A whole one is written without a fraction.
Json rounded(double number, int digits = 17);

/// On one line, with its line end.
std::string json_text(const Json& value);

}  // namespace adlda
