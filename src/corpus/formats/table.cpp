#include <fmt/format.h>

#include "base/strings.h"
#include "corpus/formats/formats.h"
#include "corpus/formats/table_header.h"
#include "text/white_space.h"

namespace adlda {
namespace {

/// CSV and TSV.
class TableReader final : public TextFormat {
 public:
  TableReader(LineReader lines, const ReadOptions& options, std::string_view separators, Messages& messages)
      : TextFormat(std::move(lines)) {
    std::optional<std::string> first_line;
    const std::optional<TableHeader> header =
        find_header(lines_, options.text_column, separators, first_line);
    if (!header) return;
    if (!header->titles.empty()) {
      messages.warn(fmt::format("{}:{}: this is taken for the header, so the {} above it {} not read: {}",
                                header->place.file, header->place.line, counted(header->titles.size(), "row"),
                                header->titles.size() == 1 ? "is" : "are", excerpt(header->titles[0])));
    }
    text_ = header->required(options.text_column, "--text-column");
    id_ =
        options.id_column.empty() ? header->column("id") : header->required(options.id_column, "--id-column");
    if (!options.group_column.empty()) group_ = header->required(options.group_column, "--group-by");
    names_ = header->names;
    // Rows may leave out cells at their end only where the header, too, names nothing.
    named_columns_ = names_.size();
    while (trim(names_[named_columns_ - 1]).empty()) --named_columns_;
    rows_.emplace(lines_, header->separator, names_.size(), std::move(first_line));
  }

  bool ready() const override { return !rows_ || rows_->ready(); }

  bool next(Record& record) override {
    do {
      if (!rows_ || !rows_->next(cells_)) return false;
    } while (repeats_header());
    check_width();
    if (id_) record.id = name_from(cells_[*id_]);
    if (group_) record.group = name_from(cells_[*group_]);
    record.text = cells_[text_];
    return true;
  }

 private:
  /// As it does where files were joined.
  bool repeats_header() const {
    return cells_.size() > 1 &&
           std::ranges::equal(cells_, names_, [](const std::string& cell, const std::string& name) {
             return cell.size() == name.size() && ascii_lower(cell) == ascii_lower(name);
           });
  }

  void check_width() const {
    if (cells_.size() < named_columns_) {
      throw InputError(rows_->place(),
                       fmt::format("the row has {} of the header's {} cells", cells_.size(), named_columns_),
                       "put a cell that holds a line break in quotes, and give every row all its separators");
    }
    // A spreadsheet that opens unquoted text splits it, and pads the header to the widest row.
    if (text_ + 1 == named_columns_ && cells_.size() > named_columns_ &&
        !trim(cells_[named_columns_]).empty()) {
      throw InputError(rows_->place(), "the text may go on in the next column, which has no name",
                       "join the cells, or name that column");
    }
  }

  Cells names_;
  Cells cells_;
  std::size_t named_columns_ = 0;
  std::size_t text_ = 0;
  std::optional<std::size_t> id_;
  std::optional<std::size_t> group_;
  std::optional<TableRows> rows_;
};

}  // namespace

std::unique_ptr<RecordReader> open_csv(LineReader lines, const ReadOptions& options, Messages& messages) {
  return std::make_unique<TableReader>(std::move(lines), options, ",;\t|", messages);
}

std::unique_ptr<RecordReader> open_tsv(LineReader lines, const ReadOptions& options, Messages& messages) {
  return std::make_unique<TableReader>(std::move(lines), options, "\t,;|", messages);
}

}  // namespace adlda
