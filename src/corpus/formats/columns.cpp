#include "corpus/formats/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/limits.h"
#include "text/white_space.h"

namespace adlda {

std::vector<WantedColumn> wanted_columns(const ReadOptions& options) {
  std::vector<WantedColumn> columns{{options.text_column, "--text-column", true, &Record::text},
                                    {options.id_column.empty() ? "id" : options.id_column, "--id-column",
                                     !options.id_column.empty(), &Record::id}};
  if (!options.group_column.empty())
    columns.push_back({options.group_column, "--group-by", true, &Record::group});
  return columns;
}

void fill_column(const WantedColumn& column, std::string_view value, const FileLine& at, Record& record) {
  std::string& field = record.*column.field;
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
