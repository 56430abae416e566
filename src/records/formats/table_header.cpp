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

void check_columns(const TableHeader& line, const LineReader& lines) {
  if (line.names.size() > max_columns)
    lines.fail(fmt::format("the row is past the limit of {} columns", max_columns),
               "keep only those that are needed");
}

/// The next line that is not blank, which is also the last of `seen`. Blank ones go there too.
bool read_line(LineReader& lines, std::vector<std::string>& seen) {
  do {
    const auto line = lines.next_unchecked();
    if (!line) return false;
    seen.emplace_back(*line);
  } while (trim(seen.back()).empty());
  return true;
}

/// Splits a line by the first separator under which it fits the rule, or else by the one that gives the most
/// cells.
TableHeader split_line(const std::string& text, const LineReader& lines, const HeaderRule& rule,
                       std::string_view separators) {
  TableHeader widest;
  for (const char separator : separators) {
    TableHeader candidate{cells_of_line(text, separator), lines.place(), separator};
    check_columns(candidate, lines);
    if (candidate.names.size() > 1 && rule.fits(candidate)) return candidate;
    if (candidate.names.size() > widest.names.size()) widest = std::move(candidate);
  }
  return widest;
}

/// Takes the separator that splits most of a log's first lines. Lines that it leaves whole are titles.
TableHeader numbered_log(const std::vector<std::string>& first_lines, std::string_view separators,
                         const std::string& file) {
  TableHeader best{{}, {file, 1}};
  for (const char separator : separators) {
    TableHeader header{{}, {file, 1}, separator};
    for (const std::string& line : first_lines) {
      Cells cells = cells_of_line(line, separator);
      if (cells.size() > 1) header.first_rows.push_back(std::move(cells));
      if (header.first_rows.empty()) ++header.place.line;
    }
    // White space also stands inside cells, so it must split twice as many lines as any other separator.
    const bool is_better = separator == any_white_space
                               ? header.first_rows.size() >= 2 * best.first_rows.size()
                               : header.first_rows.size() > best.first_rows.size();
    if (is_better && !header.first_rows.empty()) best = std::move(header);
  }
  if (best.first_rows.empty()) {
    throw InputError(best.place, "no line has two cells",
                     fmt::format("give a user and an item on each, or check {}", opt::separator));
  }
  best.number(std::ranges::max(best.first_rows, {}, &Cells::size).size());
  return best;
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
  if (is_numbered) {
    throw InputError(
        place,
        fmt::format("without a header the columns are 1 to {}, and none is {}", names.size(), excerpt(name)),
        fmt::format("give {} a number", option));
  }
  throw InputError(place, fmt::format("no column is named {}, only {}", excerpt(name), listed_cells(names)),
                   separator == '\0' || &option != &opt::text_column
                       ? fmt::format("choose one with {}", option)
                       : fmt::format("choose one with {}, or by number with {} if there is no header row",
                                     option, opt::no_header));
}

void TableHeader::number(std::size_t width) {
  is_numbered = true;
  while (names.size() < width) names.push_back(std::to_string(names.size() + 1));
}

std::string listed_cells(std::span<const std::string> cells) {
  constexpr std::size_t most_shown = 40;
  std::vector<std::string> shown;
  for (const std::string& cell : cells.first(std::min(cells.size(), most_shown)))
    shown.push_back(excerpt(trim(cell)));
  return fmt::format("{}{}", fmt::join(shown, ", "), cells.size() > most_shown ? ", ..." : "");
}

TableHeader find_header(LineReader& lines, const HeaderRule& rule, std::string_view separators,
                        std::vector<std::string>& first_lines) {
  TableHeader widest;
  std::vector<std::string> titles;
  for (std::size_t tried = 0; tried <= max_title_lines && read_line(lines, first_lines); ++tried) {
    TableHeader line = split_line(first_lines.back(), lines, rule, separators);
    lines.check(first_lines.back(), lines.place());
    const std::string title = shortened(first_lines.back(), 100);
    if (rule.fits(line) && !is_row_under(line, widest)) {
      first_lines.clear();
      if (read_line(lines, first_lines)) {
        TableHeader below = split_line(first_lines.back(), lines, rule, separators);
        if (rule.fits(below) && is_title_over(line, below)) {
          titles.push_back(title);
          line = std::move(below);
          first_lines.clear();
        }
      }
      line.titles = std::move(titles);
      return line;
    }
    if (filled_cells(line) > 0) titles.push_back(title);
    if (filled_cells(line) > filled_cells(widest)) widest = std::move(line);
  }
  return rule.is_log && !widest.names.empty() ? numbered_log(first_lines, separators, lines.place().file)
                                              : widest;
}

TableHeader numbered_header(LineReader& lines, std::string_view separators, std::optional<Quoting> quoting,
                            std::vector<std::string>& first_lines) {
  if (!read_line(lines, first_lines)) return {};
  const std::string text = first_lines.back();
  const bool is_hive = text.find(hive_separator) != std::string::npos && separators.size() > 1;
  TableHeader header{{}, lines.place(), is_hive ? hive_separator : separators[0]};
  if (text.find(header.separator) == std::string::npos &&
      text.find_first_of(separators) != std::string::npos) {
    lines.fail("with no header, this row does not show what separates the cells",
               fmt::format("pass {} with one of {}", opt::separator, fmt::join(names_of(Separator{}), ", ")));
  }
  header.number(width_of_first_row(lines, header.separator, quoting_under(header.separator, quoting),
                                   first_lines = {text}));
  check_columns(header, lines);
  return header;
}

}  // namespace adlda
