#include "records/formats/table_rows.h"

#include <algorithm>
#include <utility>

#include "base/white_space.h"
#include "io/limits.h"

namespace adlda {
namespace {

/// Parses one RFC 4180 row, fed line by line. Spaces around a cell are dropped. A quote may only enclose a
/// cell, or appear inside a quoted cell doubled or (as Spark writes it) after a backslash.
class QuotedRow {
 public:
  enum class State { complete, open, malformed };

  QuotedRow(char separator, Quoting quoting, Cells& cells)
      : separator_(separator), stops_(quoting == Quoting::backslash ? "\"\\" : "\""), cells_(cells) {
    cells_.clear();
  }

  State feed(std::string_view line) {
    fed_ += line.size() + 1;
    if (is_open_) cells_.back() += '\n';
    for (;; line.remove_prefix(1)) {
      if (!is_open_) start_cell(line);
      if (is_open_ && !read_to_closing_quote(line)) return State::open;
      if (line.empty() || cells_.size() > max_columns) return State::complete;
      if (line[0] != separator_) return State::malformed;
    }
  }
  std::size_t bytes_fed() const { return fed_; }

 private:
  static void skip_spaces(std::string_view& text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  }

  /// Takes the opening quote, or the whole of a cell that has none.
  void start_cell(std::string_view& line) {
    skip_spaces(line);
    is_open_ = line.starts_with('"');
    const auto end = std::ranges::find_if(line, [&](char byte) { return byte == separator_ || byte == '"'; });
    const std::string_view cell(line.begin(), end);
    cells_.emplace_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
    line.remove_prefix(is_open_ ? 1 : cell.size());
  }

  bool read_to_closing_quote(std::string_view& line) {
    for (std::size_t quote = 0; (quote = stops_.size() == 1 ? line.find('"') : line.find_first_of(stops_)) !=
                                std::string_view::npos;) {
      if (line[quote] == '\\') {
        const bool escapes =
            quote + 1 < line.size() && stops_.find(line[quote + 1]) != std::string_view::npos;
        (cells_.back() += line.substr(0, quote)) += line[quote + (escapes ? 1 : 0)];
        line.remove_prefix(quote + (escapes ? 2 : 1));
        continue;
      }
      const bool doubled = line.substr(quote + 1).starts_with('"');
      cells_.back() += line.substr(0, quote + (doubled ? 1 : 0));
      line.remove_prefix(quote + (doubled ? 2 : 1));
      if (doubled) continue;
      is_open_ = false;
      skip_spaces(line);
      return true;
    }
    cells_.back() += line;
    return false;
  }

  char separator_;
  std::string_view stops_;  // The bytes that are not plain text inside quotes.
  Cells& cells_;
  std::size_t fed_ = 0;
  bool is_open_ = false;
};

void split_literally(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  if (separator == any_white_space) {
    std::vector<std::string_view> fields;
    split_fields(line, fields);
    cells.assign(fields.begin(), fields.end());
    return;
  }
  while (cells.size() <= max_columns) {
    const std::size_t end = separator == double_colon ? line.find("::") : line.find(separator);
    cells.emplace_back(line.substr(0, end));
    if (end == std::string_view::npos) break;
    line.remove_prefix(end + (separator == double_colon ? 2 : 1));
  }
}

/// How far to search a TSV file for a closing quote while every line could also be a row of its own.
constexpr std::size_t max_ambiguous_lines = 20;

bool is_blank(const std::string& cell) { return trim(cell).empty(); }

/// For CSV from a script that puts cells in quotes but does not double the quotes inside them.
void drop_outer_quotes(Cells& cells) {
  for (std::string& cell : cells) {
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = cell.substr(1, cell.size() - 2);
  }
}

}  // namespace

Cells cells_of_line(std::string_view line, char separator) {
  Cells cells;
  if (quoting_under(separator, Quoting::standard) == Quoting::none ||
      QuotedRow(separator, Quoting::standard, cells).feed(line) != QuotedRow::State::complete)
    split_literally(line, separator, cells);
  return cells;
}

std::size_t width_of_first_row(LineReader& lines, char separator, std::optional<Quoting> quoting,
                               std::vector<std::string>& row) {
  Cells cells;
  QuotedRow quoted(separator, quoting.value_or(Quoting::standard), cells);
  QuotedRow::State state = quoting == Quoting::none ? QuotedRow::State::malformed : quoted.feed(row[0]);
  while (state == QuotedRow::State::open && quoted.bytes_fed() <= max_record_bytes) {
    const auto line = lines.next_unchecked();
    if (!line) break;
    state = quoted.feed(row.emplace_back(*line));
  }
  if (state != QuotedRow::State::complete) split_literally(row[0], separator, cells);
  return cells.size();
}

std::optional<std::string_view> TableRows::peek(std::size_t index) {
  if (index == ahead_.size()) {
    if (index > 0 && lines_.is_at_cut()) return std::nullopt;
    const auto line = lines_.next_unchecked();
    if (!line) return std::nullopt;
    ahead_.emplace_back(*line);
  }
  return ahead_[index];
}

bool TableRows::is_whole_row(std::string_view line) const {
  return static_cast<std::size_t>(std::ranges::count(line, separator_)) + 1 == num_columns_;
}

/// The number of lines in the row that starts at the first line ahead; 0 if its quotes are only text.
std::size_t TableRows::read_quoted(Cells& cells) {
  QuotedRow row(separator_, quoting_.value_or(Quoting::standard), cells);
  QuotedRow::State state = row.feed(ahead_[0]);
  if (Cells escaped;
      !quoting_ && state != QuotedRow::State::complete && ahead_[0].find("\\\"") != std::string::npos &&
      QuotedRow(separator_, Quoting::backslash, escaped).feed(ahead_[0]) == QuotedRow::State::complete &&
      escaped.size() == num_columns_) {
    refuse_quotes("a quote in this row follows a backslash, as Spark writes it",
                  fmt::format("pass {}, or else {}", opt::quoting.set_to("backslash"),
                              opt::quoting.set_to("standard")));
  }
  // Spreadsheets quote TSV, but databases and scripts do not, and a post may well begin with a quote.
  const bool may_be_unquoted = !quoting_ && separator_ == '\t' && is_whole_row(ahead_[0]);
  bool are_whole_rows = may_be_unquoted;
  std::size_t num_lines = 1;
  for (; state == QuotedRow::State::open && row.bytes_fed() <= max_record_bytes && num_lines < 1'000'000;
       ++num_lines) {
    if (are_whole_rows && num_columns_ > 1 && num_lines > max_ambiguous_lines) return 0;
    const auto line = peek(num_lines);
    if (!line) break;
    are_whole_rows = are_whole_rows && is_whole_row(*line);
    state = row.feed(*line);
  }
  if (state == QuotedRow::State::complete) {
    if (may_be_unquoted && cells.size() < num_columns_) return 0;
    return are_whole_rows && num_lines > 1 ? choose_reading(num_lines) : num_lines;
  }
  if (may_be_unquoted || (state == QuotedRow::State::malformed && num_lines == 1 && is_whole_row(ahead_[0])))
    return 0;
  refuse_quotes(state == QuotedRow::State::open
                    ? "a quote that opens here is not closed within the limit of a record"
                    : "the quotes in the row that starts here do not pair up",
                fmt::format("put such a cell in quotes, and double each quote inside it; or pass {} or {}",
                            opt::quoting.set_to("backslash"), opt::quoting.set_to("none")));
}

/// Decides between one quoted multi-line row and several unquoted rows, when both fit. A cell rarely has tabs
/// on many lines. Returns as `read_quoted` does.
std::size_t TableRows::choose_reading(std::size_t num_lines) {
  const bool is_one_row = num_lines == 2 || num_columns_ == 1;
  if (!std::exchange(has_warned_, true)) {
    messages_.warn(fmt::format("{}:{}: the {} lines from here are taken as {}; if they are not, pass {}",
                               place_.file, place_.line, num_lines,
                               is_one_row ? "one row with a quoted cell" : "rows whose quotes are text",
                               opt::quoting.set_to(is_one_row ? "none" : "standard")));
  }
  return is_one_row ? num_lines : 0;
}

/// Discards only the row's first line, since the later ones may be rows of their own.
void TableRows::refuse_quotes(std::string_view cause, std::string_view remedy) {
  take_lines(1);
  throw BadRecord(place_, cause, remedy);
}

void TableRows::take_lines(std::size_t count) {
  FileLine at = place_;
  std::exception_ptr fault;
  for (; count > 0; --count, ++at.line, ahead_.pop_front()) {
    try {
      lines_.check(ahead_.front(), at);
    } catch (const BadRecord&) {
      if (!fault) fault = std::current_exception();
    }
  }
  if (fault) std::rethrow_exception(fault);
}

void TableRows::start_row() {
  place_ = lines_.place();
  place_.line -= ahead_.size() - 1;
}

/// A line that ends inside a quoted cell has an odd number of quotes, unless a backslash escapes one.
bool TableRows::may_stay_open(std::string_view line) const {
  if (quoting_ == Quoting::none) return false;
  bool is_odd = false;
  for (std::size_t at = 0; (at = line.find('"', at)) != std::string_view::npos; ++at) {
    if (quoting_ == Quoting::backslash && at > 0 && line[at - 1] == '\\') return true;
    is_odd = !is_odd;
  }
  return is_odd;
}

bool TableRows::cut(Bytes& rows) {
  if (ahead_.empty()) {
    const auto line = lines_.next_unchecked();
    if (!line) return false;
    if (!may_stay_open(*line)) {
      cut_line(rows, lines_.place().line, *line);
      return true;
    }
    ahead_.emplace_back(*line);
  }
  start_row();
  const std::size_t num_lines = may_stay_open(ahead_[0]) ? read_quoted(unused_cells_) : 1;
  for (std::size_t line = 0; line < std::max<std::size_t>(1, num_lines); ++line, ahead_.pop_front())
    cut_line(rows, line == 0 ? place_.line : 0, ahead_.front());
  return true;
}

bool TableRows::next(Cells& cells) {
  bool is_lone_quoted_cell = false;  // `""` is how a table of one column shows an empty row.
  do {
    if (!peek(0)) return false;
    start_row();
    const bool has_quotes = quoting_ != Quoting::none && ahead_[0].find('"') != std::string::npos;
    const std::size_t num_lines = has_quotes ? read_quoted(cells) : 0;
    if (num_lines == 0) split_literally(ahead_[0], separator_, cells);
    if (has_quotes && num_lines == 0 && separator_ != '\t') drop_outer_quotes(cells);
    is_lone_quoted_cell = num_lines > 0 && num_columns_ == 1;
    take_lines(std::max<std::size_t>(1, num_lines));
  } while (!is_lone_quoted_cell && cells.size() <= max_columns && std::ranges::all_of(cells, is_blank));

  if (cells.size() > most_cells_ &&
      (cells.size() > max_columns ||
       !std::ranges::all_of(std::span(cells).subspan(num_columns_), is_blank))) {
    throw BadRecord(place_, fmt::format("the row has more cells than the header's {}", num_columns_),
                    "put a cell that holds the separator in quotes");
  }
  return true;
}

}  // namespace adlda
