#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

namespace adlda {

/// For each query's id, the ids that it must not match.
using Exclusions = std::unordered_map<std::string, std::unordered_set<std::string>>;

/// A line has the two ids as its first cells, between tabs, commas, semicolons or spaces. Or it is a line
/// that `recommend` wrote, so that yesterday's output keeps today's from repeating it.
Exclusions read_exclusions(const std::string& path);

}  // namespace adlda
