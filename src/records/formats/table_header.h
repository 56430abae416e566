#pragma once

#include <functional>

#include "records/formats/table_rows.h"

namespace adlda {

/// The names of a table's columns. They match in any letter case and width.
struct TableHeader {
  Cells names;
  FileLine place{};
  char separator = '\0';              // Of a delimited file.
  std::vector<std::string> titles{};  // The lines above it that have any text.
  bool is_numbered = false;           // The table has no header, so its columns are named 1, 2 and so on.
  bool has_fixed_names = false;       // adlda itself has named the columns, so no option applies to them.
  std::vector<Cells> first_rows{};    // Of a log without a header.

  bool has(std::string_view name) const;
  /// Throws if two columns have the name.
  std::optional<std::size_t> column(std::string_view name) const;
  /// As `column`, but also throws if there is none. `option` chooses another.
  std::size_t required(std::string_view name, const OptionSpec& option) const;
  /// Names `width` columns by their numbers.
  void number(std::size_t width);
};

/// The first of `cells` in quotes, for a message.
std::string listed_cells(std::span<const std::string> cells);

/// How a table's header, or in JSON its records, are told from what surrounds them.
struct HeaderRule {
  std::function<bool(const TableHeader&)> fits;
  /// A log holds no running text. So it may lack a header without a flag that says so, its lines may then
  /// differ in length, and white space or :: may separate its cells.
  bool is_log = false;
};

/// Finds the first line that fits the rule under any of the separators; the lines above it are titles. Where
/// none does, it gives the widest line of posts, and numbers the columns of a log. `first_lines` gets the
/// lines that were read and belong to rows.
TableHeader find_header(LineReader& lines, const HeaderRule& rule, std::string_view separators,
                        std::vector<std::string>& first_lines);

/// For posts without a header: numbers the columns to match the first row, whose lines are returned in
/// `first_lines`. The first of `separators` is the format's default.
TableHeader numbered_header(LineReader& lines, std::string_view separators, std::optional<Quoting> quoting,
                            std::vector<std::string>& first_lines);

}  // namespace adlda
