#include "records/formats/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/white_space.h"
#include "io/limits.h"

namespace adlda {
namespace {

LocalTime checked_time(TimeParser& times, std::string_view value, const FileLine& at) {
  if (trim(value).empty())
    throw BadRecord(at, "the record has no time", "give it one, or pass --bad-records empty");
  try {
    return times.parse(value);
  } catch (const UnreadTime& unread) {
    throw BadRecord(at, fmt::format("the time {} {}", excerpt(value), unread.cause),
                    unread.remedy + "; or pass --bad-records empty");
  }
}

}  // namespace

std::vector<WantedColumn> wanted_columns(const ReadOptions& options) {
  if (!options.other_columns.empty()) {
    std::vector<WantedColumn> others;
    for (const auto& [name, field] : options.other_columns) others.push_back({name, "", false, field});
    return others;
  }
  std::vector<WantedColumn> columns{{options.text_column, "--text-column", true, &Record::text},
                                    {options.id_column.empty() ? "id" : options.id_column, "--id-column",
                                     !options.id_column.empty(), &Record::id}};
  if (!options.group_column.empty())
    columns.push_back({options.group_column, "--group-by", true, &Record::group});
  if (!options.time_column.empty())
    columns.push_back({options.time_column, "--time-column", options.needs_times, &Record::time,
                       std::make_shared<TimeParser>(options.times)});
  return columns;
}

void fill_column(const WantedColumn& column, std::string_view value, const FileLine& at, Record& record) {
  std::string& field = record.*column.field;
  if (column.times) return put_fixed(field, checked_time(*column.times, value, at));
  field = column.field == &Record::text ? value : checked_name(value, at);
  if (value.find('\0') != std::string_view::npos)
    std::ranges::replace(field, '\0', ' ');  // No text file could hold the word.
}

std::string_view checked_name(std::string_view field, const FileLine& at) {
  if (field.size() > max_name_bytes) {
    throw BadRecord(
        at, fmt::format("the id or group {} is past the limit of {} bytes", excerpt(field), max_name_bytes),
        "check --id-column and --group-by");
  }
  return trim(field);
}

}  // namespace adlda
