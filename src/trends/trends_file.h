#pragma once

#include "io/file_guard.h"
#include "trends/events.h"

namespace adlda {

/// One line of JSON, with the history under a key of its own.
std::string trends_json(const Trends& trends);

/// The history in such a result. `name` is for messages.
History read_history(std::string_view json, std::string_view name);
History load_history(const std::string& path, FileGuard& guard);

}  // namespace adlda
