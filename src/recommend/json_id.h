#pragma once

#include <simdjson.h>

#include <string>

namespace adlda {

/// An id as a string. Other programs may have written it as a whole number.
inline std::string json_id(simdjson::dom::element id) {
  if (id.is_int64()) return std::to_string(id.get_int64().value());
  if (id.is_uint64()) return std::to_string(id.get_uint64().value());
  return std::string(id.get_string().value());
}

}  // namespace adlda
