#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace adlda {

/// Normalizes an integer id that a spreadsheet wrote as 101.0 or 1.01E+02 to 101. Other ids stay as they are.
std::string plain_id(std::string_view id);

/// Candidates' ids by query id, all normalized by `plain_id`.
using Pairs = std::unordered_map<std::string, std::unordered_set<std::string>>;

/// Calls its argument with each candidate's id.
using ForEachId = std::function<void(const std::function<void(std::string_view)>&)>;

}  // namespace adlda
