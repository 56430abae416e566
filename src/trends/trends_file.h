#pragma once

#include <functional>

#include "io/file_guard.h"
#include "trends/events.h"

namespace adlda {

/// Writes the trends as one line of JSON, a piece at a time. The key "history" holds the encoded history,
/// from which a later run can continue.
void write_trends(const Trends& trends, const std::function<void(std::string_view)>& write);

/// Reads the history from JSON that `write_trends` wrote. `name` identifies the input in error messages.
History read_history(std::string_view json, std::string_view name);
History load_history(const std::string& path, FileGuard& guard);

}  // namespace adlda
