#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "records/input.h"

namespace adlda {

/// If `folder` is a Delta table or one of its partitions: the parts in it that the table's log holds now, in
/// name order. Throws InputError for a table whose rows are not simply those of these parts.
std::optional<std::vector<std::filesystem::path>> delta_parts(const std::filesystem::path& folder,
                                                              const Input& input);

}  // namespace adlda
