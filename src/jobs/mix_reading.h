#pragma once

#include "io/file_guard.h"
#include "recommend/mixes/mixes.h"

namespace adlda {

/// Reads the JSON Lines that `infer` writes.
Mixes read_mixes(const std::string& path, FileGuard& guard);

}  // namespace adlda
