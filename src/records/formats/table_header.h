#pragma once

#include "records/formats/table_rows.h"

namespace adlda {

/// The line that names a table's columns. Names match in any letter case and width.
struct TableHeader {
  Cells names;
  char separator = ',';
  FileLine place;
  std::vector<std::string> titles{};  // The lines above it that have any text.

  bool has(std::string_view name) const;
  /// Throws if two columns have the name.
  std::optional<std::size_t> column(std::string_view name) const;
  /// As `column`, but also throws if there is none. `option` chooses another.
  std::size_t required(std::string_view name, const OptionSpec& option) const;
};

/// Finds the first line that names the text column under any of the separators; the lines above it are
/// titles. Nothing for a blank file. `lines_below` gets the line after the header, if it had to be read.
std::optional<TableHeader> find_header(LineReader& lines, std::string_view text_column,
                                       std::string_view separators, std::vector<std::string>& lines_below);

/// For a table without a header: names the columns 1, 2, ... to match the first row, whose lines are returned
/// in `first_lines`. The first of `separators` is the format's default.
std::optional<TableHeader> numbered_header(LineReader& lines, std::string_view separators,
                                           std::optional<Quoting> quoting,
                                           std::vector<std::string>& first_lines);

}  // namespace adlda
