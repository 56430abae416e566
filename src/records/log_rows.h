#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/errors.h"
#include "records/input.h"

namespace adlda {

using VisitRow = std::function<void(std::span<const std::string> cells, const FileLine& at)>;

/// The role of a column in a user-item log, judged by its name. `mark` is the click label.
enum class LogColumn { other, user, item, mark, time };
LogColumn log_column_named(std::string_view name, const Options& options);

/// Visits the rows of a user-item log, including titles and header. It may be a table with any separator,
/// JSON, Parquet or an output of `recommend`; the last three are given a synthetic header row.
void read_log_rows(const std::string& path, const Options& options, Messages& messages,
                   const VisitRow& visit);

}  // namespace adlda
