#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/errors.h"
#include "records/input.h"

namespace adlda {

using VisitRow = std::function<void(std::span<const std::string> cells)>;

/// What a column of a log holds, by its name.
enum class LogColumn { other, user, item, mark };
LogColumn log_column_named(std::string_view name);

/// The rows of a log of pairs, titles and header included: a table with any separator, JSON or Parquet. The
/// last two, and an earlier output of `recommend`, come as rows under a header.
void read_log_rows(const std::string& path, const std::string& encoding, Messages& messages,
                   const VisitRow& visit);

}  // namespace adlda
