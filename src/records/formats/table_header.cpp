#include "records/formats/table_header.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"

namespace adlda {
namespace {

constexpr std::size_t max_title_lines = 50;

auto is_named(std::string_view name) {
  return [wanted = fold(trim(name))](const std::string& cell) {
    return !wanted.empty() && fold(trim(cell)) == wanted;
  };
}

bool has_number(const TableHeader& line) {
  return std::ranges::any_of(
      line.names, [](const std::string& cell) { return parse_number<double>(trim(cell)).has_value(); });
}

std::ptrdiff_t filled_cells(const TableHeader& line) {
  return std::ranges::count_if(line.names, [](const std::string& cell) { return !trim(cell).empty(); });
}

/// Splits the next non-blank line by the first separator that reveals the text column, or else by the one
/// that gives the most cells.
std::optional<TableHeader> next_candidate(LineReader& lines, std::string_view text_column,
                                          std::string_view separators, std::string& text) {
  do {
    const auto line = lines.next_unchecked();
    if (!line) return std::nullopt;
    text = *line;
  } while (trim(text).empty());
  TableHeader widest;
  for (const char separator : separators) {
    TableHeader candidate{cells_of_line(text, separator), separator, lines.place()};
    if (candidate.names.size() > max_columns)
      lines.fail(fmt::format("the row is past the limit of {} columns", max_columns),
                 "keep only those that are needed");
    if (candidate.names.size() > 1 && candidate.has(text_column)) return candidate;
    if (candidate.names.size() > widest.names.size()) widest = std::move(candidate);
  }
  return widest;
}

/// Detects a data row that has the column's name as a value, such as `1,text,hello` under `id,type,content`.
bool is_row_under(const TableHeader& line, const TableHeader& above) {
  return line.names.size() > 1 && line.names.size() == above.names.size() &&
         filled_cells(above) >= filled_cells(line) && !line.has("id") &&
         (above.has("id") || has_number(line));
}

/// Detects a title line that has the column's name, such as `Text,,` or `Export of author, text`.
bool is_title_over(const TableHeader& line, const TableHeader& below) {
  return !has_number(below) &&
         (filled_cells(below) > filled_cells(line) || (below.has("id") && !line.has("id")));
}

}  // namespace

bool TableHeader::has(std::string_view name) const { return std::ranges::any_of(names, is_named(name)); }

std::optional<std::size_t> TableHeader::column(std::string_view name) const {
  const auto matches = is_named(name);
  if (std::ranges::count_if(names, matches) > 1)
    throw InputError(place, fmt::format("two columns are named {}", excerpt(name)), "rename one");
  const auto found = std::ranges::find_if(names, matches);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::size_t TableHeader::required(std::string_view name, const OptionSpec& option) const {
  if (const auto found = column(name)) return *found;
  std::vector<std::string> shown;
  for (const std::string& cell : names) {
    if (shown.size() < 40) shown.push_back(excerpt(trim(cell)));
  }
  throw InputError(place,
                   fmt::format("no column is named {}, only {}", excerpt(name), fmt::join(shown, ", ")),
                   fmt::format("choose one with {}, or by number with {} if there is no header row", option,
                               opt::no_header));
}

std::optional<TableHeader> find_header(LineReader& lines, std::string_view text_column,
                                       std::string_view separators, std::vector<std::string>& lines_below) {
  std::string text;
  const auto next = [&] { return next_candidate(lines, text_column, separators, text); };
  TableHeader widest;
  std::vector<std::string> titles;
  for (std::size_t tried = 0; tried <= max_title_lines; ++tried) {
    std::optional<TableHeader> line = next();
    if (!line) break;
    lines.check(text, lines.place());
    const std::string title = shortened(text, 100);
    if (line->has(text_column) && !is_row_under(*line, widest)) {
      std::optional<TableHeader> below = next();
      if (below && below->has(text_column) && is_title_over(*line, *below)) {
        titles.push_back(title);
        line = std::move(below);
      } else if (below) {
        lines_below = {text};
      }
      line->titles = std::move(titles);
      return line;
    }
    if (filled_cells(*line) > 0) titles.push_back(title);
    if (filled_cells(*line) > filled_cells(widest)) widest = std::move(*line);
  }
  if (!widest.names.empty()) widest.required(text_column, opt::text_column);
  return std::nullopt;
}

std::optional<TableHeader> numbered_header(LineReader& lines, std::string_view separators,
                                           std::optional<Quoting> quoting,
                                           std::vector<std::string>& first_lines) {
  std::string text;
  if (!next_candidate(lines, {}, separators, text)) return std::nullopt;
  TableHeader header{{},
                     text.find(hive_separator) != std::string::npos && separators.size() > 1 ? hive_separator
                                                                                             : separators[0],
                     lines.place()};
  if (text.find(header.separator) == std::string::npos &&
      text.find_first_of(separators) != std::string::npos) {
    lines.fail("with no header, this row does not show what separates the cells",
               fmt::format("pass {} with one of {}", opt::separator, fmt::join(names_of(Separator{}), ", ")));
  }
  const std::size_t width = width_of_first_row(
      lines, header.separator, quoting_under(header.separator, quoting), first_lines = {text});
  while (header.names.size() < width) header.names.push_back(std::to_string(header.names.size() + 1));
  return header;
}

}  // namespace adlda
