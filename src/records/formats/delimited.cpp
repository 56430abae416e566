#include "base/strings.h"
#include "base/white_space.h"
#include "records/formats/table.h"

namespace adlda {
namespace {

std::string separators_of(Format format, const Options& options, const HeaderRule& rule) {
  if (options[opt::separator]) return {separator_bytes[static_cast<std::size_t>(*options[opt::separator])]};
  if (rule.is_log) return {'\t', hive_separator, double_colon, ';', ',', '|', any_white_space};
  return format == Format::csv ? ",;\t|\x01" : "\t,;|\x01";
}

/// CSV and TSV.
class DelimitedTable final : public Table {
 public:
  DelimitedTable(Format format, LineReader lines, const Options& options, const HeaderRule& rule,
                 Messages& messages)
      : lines_(std::move(lines)) {
    lines_.expect_quoted_cells();
    const std::string separators = separators_of(format, options, rule);
    std::vector<std::string> first_lines;
    header_ = options[opt::no_header] && !rule.is_log
                  ? numbered_header(lines_, separators, options[opt::quoting], first_lines)
                  : find_header(lines_, rule, separators, first_lines);
    if (header_.names.empty()) return;
    if (const std::vector<std::string>& titles = header_.titles; !titles.empty()) {
      messages.warn(fmt::format("{}:{}: this is taken for the header, so the {} above it {} not read: {}",
                                header_.place.file, header_.place.line, counted(titles.size(), "row"),
                                titles.size() == 1 ? "is" : "are", excerpt(titles[0])));
    }
    start_rows(options, rule.is_log, first_lines, messages);
  }

  DelimitedTable(TableHeader header, LineReader rows, const Options& options, Messages& messages)
      : lines_(std::move(rows)), header_(std::move(header)) {
    start_rows(options, false, {}, messages);
  }

  const TableHeader& header() override { return header_; }

  void select(std::span<const Column> columns) override {
    if (!rows_) return;
    for (const Column& column : columns)
      indices_.push_back(column.required_by != nullptr ? header_.required(column.name, *column.required_by)
                                                       : header_.column(column.name));
  }

  bool next(Row& row) override {
    std::ranges::fill(row, std::nullopt);
    do {
      if (!rows_ || !rows_->next(cells_)) return false;
    } while (repeats_header());
    check_width();
    // Hive and the dumps of databases write a null as \N.
    const bool has_nulls = header_.is_numbered || header_.separator == hive_separator;
    for (std::size_t at = 0; at < indices_.size(); ++at) {
      if (!indices_[at]) continue;
      const std::size_t index = *indices_[at];
      const bool is_null = index >= cells_.size() || (has_nulls && cells_[index] == "\\N");
      row[at] = is_null ? std::string_view() : cells_[index];
    }
    return true;
  }

  std::span<const std::string> cells() const override { return cells_; }
  const FileLine& place() const override { return rows_ ? rows_->place() : lines_.place(); }
  bool ready() const override { return !rows_ || rows_->ready(); }

  CutRow cutter(FileLayout& layout) override {
    if (!rows_) return nullptr;
    layout.name = lines_.place().file;
    layout.columns = header_.names;
    layout.separator = header_.separator;
    layout.is_numbered = header_.is_numbered;
    return std::bind_front(&TableRows::cut, &*rows_);
  }

 private:
  void start_rows(const Options& options, bool is_log, const std::vector<std::string>& first_lines,
                  Messages& messages) {
    const bool is_ragged = is_log && header_.is_numbered;
    // Rows may leave out cells at their end only where the header, too, names nothing.
    named_columns_ = is_ragged ? 0 : header_.names.size();
    while (named_columns_ > 0 && trim(header_.names[named_columns_ - 1]).empty()) --named_columns_;
    rows_.emplace(lines_, header_.separator, quoting_under(header_.separator, options[opt::quoting]),
                  header_.names.size(), first_lines, messages);
    // A line of a log may go on with further items.
    if (is_ragged || (is_log && header_.names.size() == 2)) rows_->allow_more_cells();
  }

  /// The header repeats where files were concatenated.
  bool repeats_header() const {
    return !header_.is_numbered && cells_.size() > 1 &&
           std::ranges::equal(cells_, header_.names, [](const std::string& cell, const std::string& name) {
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
    if (indices_[0] && *indices_[0] + 1 == named_columns_ &&
        std::min(cells_.size(), header_.names.size()) > named_columns_ &&
        !trim(cells_[named_columns_]).empty()) {
      throw BadRecord(rows_->place(), "the text may go on in the next column, which has no name",
                      "join the cells, or name that column");
    }
  }

  LineReader lines_;
  TableHeader header_;
  Cells cells_;
  std::size_t named_columns_ = 0;
  std::vector<std::optional<std::size_t>> indices_;  // Of the selected columns.
  std::optional<TableRows> rows_;
};

}  // namespace

std::unique_ptr<Table> open_delimited(Format format, LineReader lines, const Options& options,
                                      const HeaderRule& rule, Messages& messages) {
  return std::make_unique<DelimitedTable>(format, std::move(lines), options, rule, messages);
}

std::unique_ptr<Table> open_delimited(const FileLayout& layout, LineReader rows, const Options& options,
                                      Messages& messages) {
  return std::make_unique<DelimitedTable>(layout.header(), std::move(rows), options, messages);
}

}  // namespace adlda
