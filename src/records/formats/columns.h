#pragma once

#include "records/formats/table.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

/// Tells a table of posts by its text column.
HeaderRule header_of_posts(const Options& options);

/// A record for each row, from the columns that the options ask for.
std::unique_ptr<RecordReader> records_of(std::unique_ptr<Table> table, const Input& input, Messages& messages,
                                         std::optional<bool> is_day_first = {});

/// The time since 1970 on the parser's clock. Throws BadRecord for a missing or invalid one.
std::chrono::seconds checked_time(TimeParser& times, std::string_view value, const FileLine& at);

/// Trims an id or a group. Throws BadRecord if it is too long.
std::string_view checked_name(std::string_view field, const FileLine& at);

}  // namespace adlda
