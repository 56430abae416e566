#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "corpus/line_reader.h"

namespace adlda {

using Cells = std::vector<std::string>;

/// The cells of one line, with quotes honoured if they are well formed and else taken as text.
Cells cells_of_line(std::string_view line, char separator);

/// The rows of a CSV or TSV file below its header, where a quoted cell may span lines.
class TableRows {
 public:
  /// `first_line` is one that has already been read from `lines`.
  TableRows(LineReader& lines, char separator, std::size_t num_columns, std::optional<std::string> first_line)
      : lines_(lines), separator_(separator), num_columns_(num_columns) {
    if (first_line) ahead_.push_back(std::move(*first_line));
  }

  /// The next row that is not wholly blank; false at the end.
  bool next(Cells& cells);
  bool ready() const { return !ahead_.empty() || lines_.ready(); }
  /// The line on which the last row began.
  const FileLine& place() const { return place_; }

 private:
  std::optional<std::string_view> peek(std::size_t index);
  std::size_t read_quoted(Cells& cells);
  bool is_whole_row(std::string_view line) const;

  LineReader& lines_;
  char separator_;
  std::size_t num_columns_;
  std::deque<std::string> ahead_;  // Lines that were read but are not yet part of a row.
  FileLine place_;
};

}  // namespace adlda
