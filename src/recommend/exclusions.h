#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/communicator.h"

namespace adlda {

/// For each query's id, the ids that it must not match.
using Exclusions = std::unordered_map<std::string, std::unordered_set<std::string>>;

/// A line has the two ids as its first cells, between tabs, commas, semicolons or spaces. Or it is a line
/// that `recommend` wrote, so that yesterday's output keeps today's from repeating it.
Exclusions read_exclusions(const std::string& path);

/// Collective. Rank 0 reads them, and every rank gets them. An empty `path` gives none.
Exclusions share_exclusions(const std::string& path, Communicator& ranks);

}  // namespace adlda
