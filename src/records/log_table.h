#pragma once

#include "records/formats/table.h"

namespace adlda {

/// Opens one file of a log of users and items. Its contents tell whether it is Parquet, JSON or delimited,
/// since the option that names a format is for the posts.
std::unique_ptr<Table> open_log_table(const std::string& path, const Input& input, Messages& messages);

/// The names of the columns that a log is read from. One that it lacks is empty.
struct LogColumns {
  std::string user{};
  std::string item{};
  std::string time{};
  std::string mark{};
  std::string event{};
  bool is_event_unsure =
      false;  // A column `type` may hold the kind of the item instead, so its values must tell.
  bool may_list_items = false;  // Whether a line may go on with further items, which no header names.
};

struct LogUse {
  bool has_times;
  bool is_strict;  // Otherwise the options are for another log, so this one may lack the columns that they
                   // name.
};

/// Each is chosen by its option, or by a name that can mean only one thing, or by its position where there is
/// no header. Anything else throws InputError. A log may lack the option's column of times, which can be the
/// posts'.
LogColumns choose_log_columns(const TableHeader& header, const Options& options, LogUse use);

}  // namespace adlda
