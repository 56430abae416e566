#include "base/strings.h"
#include "base/white_space.h"
#include "records/formats/columns.h"
#include "records/formats/formats.h"
#include "records/formats/table_header.h"

namespace adlda {
namespace {

/// CSV and TSV.
class TableReader final : public TextFormat {
 public:
  TableReader(LineReader lines, const Input& input, std::string_view separators, Messages& messages)
      : TextFormat(std::move(lines)) {
    lines_.expect_quoted_cells();
    if (input[opt::separator])
      separators = separator_bytes.substr(static_cast<std::size_t>(*input[opt::separator]), 1);
    std::vector<std::string> first_lines;
    const std::optional<TableHeader> header =
        input[opt::no_header] ? numbered_header(lines_, separators, input[opt::quoting], first_lines)
                              : find_header(lines_, input[opt::text_column], separators, first_lines);
    if (!header) return;
    if (!header->titles.empty()) {
      messages.warn(fmt::format("{}:{}: this is taken for the header, so the {} above it {} not read: {}",
                                header->place.file, header->place.line, counted(header->titles.size(), "row"),
                                header->titles.size() == 1 ? "is" : "are", excerpt(header->titles[0])));
    }
    choose_columns(*header, input);
    has_header_ = !input[opt::no_header];
    has_nulls_ = input[opt::no_header] || header->separator == hive_separator;
    names_ = header->names;
    // Rows may leave out cells at their end only where the header, too, names nothing.
    named_columns_ = names_.size();
    while (trim(names_[named_columns_ - 1]).empty()) --named_columns_;
    rows_.emplace(lines_, header->separator, quoting_under(header->separator, input[opt::quoting]),
                  names_.size(), first_lines, messages);
  }

  bool ready() const override { return !rows_ || rows_->ready(); }

  bool next(Record& record) override {
    do {
      if (!rows_ || !rows_->next(cells_)) return false;
    } while (repeats_header());
    check_width();
    for (const auto& [column, index] : columns_)
      fill_column(column, has_nulls_ && cells_[index] == "\\N" ? std::string_view() : cells_[index],
                  rows_->place(), record);
    return true;
  }

 private:
  void choose_columns(const TableHeader& header, const Input& input) {
    for (WantedColumn& column : wanted_columns(input)) {
      if (input[opt::no_header] && column.is_required && !header.has(column.name)) {
        if (header.names.size() > 1 || column.name != Options()[opt::text_column]) {
          throw InputError(header.place,
                           fmt::format("with {} the columns are 1 to {}, and none is {}", opt::no_header,
                                       header.names.size(), excerpt(column.name)),
                           fmt::format("give {} a number", *column.option));
        }
        column.name = "1";
      }
      const auto index =
          column.is_required ? header.required(column.name, *column.option) : header.column(column.name);
      if (index) columns_.emplace_back(column, *index);
    }
  }

  /// The header repeats where files were concatenated.
  bool repeats_header() const {
    return has_header_ && cells_.size() > 1 &&
           std::ranges::equal(cells_, names_, [](const std::string& cell, const std::string& name) {
             return cell.size() == name.size() && ascii_lower(cell) == ascii_lower(name);
           });
  }

  void check_width() const {
    if (cells_.size() < named_columns_) {
      throw BadRecord(rows_->place(),
                      fmt::format("the row has {} of the header's {} cells", cells_.size(), named_columns_),
                      "put a cell that holds a line break in quotes, and give every row all its separators");
    }
    // A spreadsheet that opens unquoted text splits it, and pads the header to the widest row.
    if (columns_[0].second + 1 == named_columns_ && cells_.size() > named_columns_ &&
        !trim(cells_[named_columns_]).empty()) {
      throw BadRecord(rows_->place(), "the text may go on in the next column, which has no name",
                      "join the cells, or name that column");
    }
  }

  Cells names_;
  Cells cells_;
  std::size_t named_columns_ = 0;
  std::vector<std::pair<WantedColumn, std::size_t>> columns_;  // With their indices.
  bool has_header_ = true;
  bool has_nulls_ = false;  // Written \N, as by Hive and by databases' dumps.
  std::optional<TableRows> rows_;
};

}  // namespace

std::unique_ptr<RecordReader> open_table(Format format, LineReader lines, const Input& input,
                                         Messages& messages) {
  const std::string_view separators = format == Format::csv ? ",;\t|\x01" : "\t,;|\x01";
  return std::make_unique<TableReader>(std::move(lines), input, separators, messages);
}

}  // namespace adlda
