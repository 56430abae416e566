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
  const OptionSpec* option;  // The one that names it.
  bool is_required;
  std::string Record::*field;
  std::shared_ptr<TimeParser> times{};  // For the time column.
};

/// The text comes first.
std::vector<WantedColumn> wanted_columns(const Input& input);

/// Puts a column's value into `record`. Throws BadRecord for an id or a group past the limit, and for a time
/// that is none.
void fill_column(const WantedColumn& column, std::string_view value, const FileLine& at, Record& record);

/// A record's own id or group, which `field` holds.
std::string_view checked_name(std::string_view field, const FileLine& at);

}  // namespace adlda
