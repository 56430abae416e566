#pragma once

#include "io/file_guard.h"
#include "trends/events.h"

namespace adlda {

/// Returns the trends as one line of JSON. The key "history" holds the encoded history, from which a later
/// run can continue.
std::string trends_json(const Trends& trends);

/// Reads the history from JSON that `trends_json` wrote. `name` identifies the input in error messages.
History read_history(std::string_view json, std::string_view name);
History load_history(const std::string& path, FileGuard& guard);

}  // namespace adlda
