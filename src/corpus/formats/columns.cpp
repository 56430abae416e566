#include "corpus/formats/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/limits.h"
#include "text/white_space.h"

namespace adlda {
namespace {

LocalTime checked_time(TimeParser& times, std::string_view value, const FileLine& at) {
  if (const auto time = times.parse(value)) return *time;
  const bool starts_with_day_or_month = value.find_first_of("/-.") <= 2 && value.size() > 4;
  throw BadRecord(
      at,
      trim(value).empty()
          ? "the record has no time"
          : fmt::format("the time {} {}", excerpt(value),
                        starts_with_day_or_month ? "is ambiguous, as it does not start with a whole year"
                                                 : "cannot be read"),
      fmt::format("write it as {}; or pass --bad-records empty", time_spellings));
}

}  // namespace

std::vector<WantedColumn> wanted_columns(const ReadOptions& options) {
  std::vector<WantedColumn> columns{{options.text_column, "--text-column", true, &Record::text},
                                    {options.id_column.empty() ? "id" : options.id_column, "--id-column",
                                     !options.id_column.empty(), &Record::id}};
  if (!options.group_column.empty())
    columns.push_back({options.group_column, "--group-by", true, &Record::group});
  if (!options.time_column.empty())
    columns.push_back({options.time_column, "--time-column", options.needs_times, &Record::time,
                       std::make_shared<TimeParser>(options.time_zone)});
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
