#pragma once

#include <string>
#include <vector>

#include "records/input.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

/// A column that the options ask for, of a table, JSON or Parquet.
struct WantedColumn {
  std::string name;
  const OptionSpec* option;  // The option that names the column.
  bool is_required;
  std::string Record::*field;
  std::shared_ptr<TimeParser> times{};  // For the time column.
};

/// The text comes first.
std::vector<WantedColumn> wanted_columns(const Input& input);

/// Stores a column's value in `record`. Throws BadRecord for an overlong id or group, or an invalid time.
void fill_column(const WantedColumn& column, std::string_view value, const FileLine& at, Record& record);

/// Throws BadRecord for a missing or invalid time.
LocalTime checked_time(TimeParser& times, std::string_view value, const FileLine& at);

/// Trims an id or a group. Throws BadRecord if it is too long.
std::string_view checked_name(std::string_view field, const FileLine& at);

}  // namespace adlda
