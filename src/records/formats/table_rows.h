#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "io/limits.h"
#include "io/line_reader.h"
#include "records/input.h"

namespace adlda {

using Cells = std::vector<std::string>;

// What stands for the two separators that are no single byte.
constexpr char double_colon = ':';
constexpr char any_white_space = ' ';

/// The cells of one line, with quotes honoured if they are well formed and else taken as text.
Cells cells_of_line(std::string_view line, char separator);

/// Hive writes no quotes, nor do the programs that separate cells by :: or by white space.
inline std::optional<Quoting> quoting_under(char separator, std::optional<Quoting> given) {
  if (separator == double_colon || separator == any_white_space) return Quoting::none;
  return !given && separator == hive_separator ? Quoting::none : given;
}

/// The number of cells in the first row. `row` holds its first line, and receives any further lines.
std::size_t width_of_first_row(LineReader& lines, char separator, std::optional<Quoting> quoting,
                               std::vector<std::string>& row);

/// The rows of a CSV or TSV file below its header, where a quoted cell may span lines. It is hand-written
/// because conda-forge lacks libcsv, and because it must recover from broken quotes and read unquoted TSV.
class TableRows {
 public:
  /// `first_lines` have already been read from `lines`.
  TableRows(LineReader& lines, char separator, std::optional<Quoting> quoting, std::size_t num_columns,
            const std::vector<std::string>& first_lines, Messages& messages)
      : lines_(lines),
        messages_(messages),
        separator_(separator),
        quoting_(quoting),
        num_columns_(num_columns),
        ahead_(first_lines.begin(), first_lines.end()) {}

  /// Lets a row have more cells than the header.
  void allow_more_cells() { most_cells_ = max_columns; }

  /// The next row that is not wholly blank; false at the end. After a BadRecord it goes on.
  bool next(Cells& cells);
  /// A CutRow. It parses only a row whose first line may leave a quote open, to find where that row ends.
  bool cut(Bytes& rows);
  bool ready() const { return !ahead_.empty() || lines_.ready(); }
  /// The line on which the last row began.
  const FileLine& place() const { return place_; }

 private:
  std::optional<std::string_view> peek(std::size_t index);
  void start_row();
  bool may_stay_open(std::string_view line) const;
  std::size_t read_quoted(Cells& cells);
  std::size_t choose_reading(std::size_t num_lines);
  [[noreturn]] void refuse_quotes(std::string_view cause, std::string_view remedy);
  void take_lines(std::size_t count);
  bool is_whole_row(std::string_view line) const;

  LineReader& lines_;
  Messages& messages_;
  bool has_warned_ = false;
  char separator_;
  std::optional<Quoting> quoting_;
  std::size_t num_columns_;
  std::size_t most_cells_ = num_columns_;
  std::deque<std::string> ahead_;  // Lines that were read but are not yet part of a row.
  FileLine place_;
  Cells unused_cells_;
};

}  // namespace adlda
