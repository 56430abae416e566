#include "records/formats/columns.h"

#include <algorithm>

#include "base/white_space.h"
#include "io/limits.h"

namespace adlda {

LocalTime checked_time(TimeParser& times, std::string_view value, const FileLine& at) {
  if (trim(value).empty())
    throw BadRecord(at, "the record has no time",
                    fmt::format("give it one, or pass {}", opt::bad_records.set_to("empty")));
  try {
    return times.parse(value);
  } catch (const UnreadTime& unread) {
    throw BadRecord(at, fmt::format("the time {} {}", excerpt(value), unread.cause),
                    unread.remedy + fmt::format("; or pass {}", opt::bad_records.set_to("empty")));
  }
}

std::vector<WantedColumn> wanted_columns(const Input& input) {
  if (!input.other_columns.empty()) {
    std::vector<WantedColumn> others;
    for (const auto& [name, field] : input.other_columns) others.push_back({name, nullptr, false, field});
    return others;
  }
  std::vector<WantedColumn> columns{
      {input[opt::text_column], &opt::text_column, true, &Record::text},
      {input.given(opt::id_column).value_or("id"), &opt::id_column, input.has(opt::id_column), &Record::id}};
  if (input.has(opt::group_by))
    columns.push_back({input[opt::group_by], &opt::group_by, true, &Record::group});
  if (input.has(opt::label_column))
    columns.push_back({input[opt::label_column], &opt::label_column, false, &Record::label});
  if (input.has(opt::time_column))
    columns.push_back({input[opt::time_column], &opt::time_column, input.needs_times, &Record::time,
                       std::make_shared<TimeParser>(input)});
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
        fmt::format("check {} and {}", opt::id_column, opt::group_by));
  }
  return trim(field);
}

}  // namespace adlda
