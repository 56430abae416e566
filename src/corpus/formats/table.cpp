#include <fmt/format.h>

#include "corpus/formats/formats.h"
#include "corpus/formats/table_rows.h"
#include "text/unicode.h"
#include "text/white_space.h"

namespace adlda {
namespace {

/// CSV and TSV. The header is the first line that names the text column, under any of the separators; the
/// lines above it are titles.
class TableReader final : public TextFormat {
 public:
  TableReader(LineReader lines, const ReadOptions& options, std::string_view separators)
      : TextFormat(std::move(lines)) {
    const std::optional<char> separator = find_header(options.text_column, separators);
    if (!separator) return;
    text_ = required(options.text_column, "--text-column");
    id_ = options.id_column.empty() ? column("id") : required(options.id_column, "--id-column");
    if (!options.group_column.empty()) group_ = required(options.group_column, "--group-by");
    // Rows may leave out cells at their end only where the header, too, names nothing.
    named_columns_ = header_.size();
    while (trim(header_[named_columns_ - 1]).empty()) --named_columns_;
    rows_.emplace(lines_, *separator, header_.size());
  }

  bool ready() const override { return !rows_ || rows_->ready(); }

  bool next(Record& record) override {
    do {
      if (!rows_ || !rows_->next(cells_)) return false;
    } while (cells_.size() > 1 && cells_ == header_);  // Repeated where files were joined.
    if (cells_.size() < named_columns_) {
      throw InputError(rows_->place(),
                       fmt::format("the row has {} of the header's {} cells", cells_.size(), named_columns_),
                       "put a cell that holds a line break in quotes, and give every row all its separators");
    }
    if (id_) record.id = name_from(cells_[*id_]);
    if (group_) record.group = name_from(cells_[*group_]);
    record.text = cells_[text_];
    return true;
  }

 private:
  static constexpr std::size_t max_title_lines = 50;

  std::optional<char> find_header(const std::string& text_column, std::string_view separators) {
    Cells widest;
    FileLine widest_place;
    for (std::size_t titles = 0; titles <= max_title_lines;) {
      const auto line = lines_.next();
      if (!line) break;
      if (trim(*line).empty()) continue;
      ++titles;
      for (const char separator : separators) {
        header_ = cells_of_line(*line, separator);
        if (header_.size() > 1 && column(text_column)) return separator;
        if (header_.size() <= widest.size()) continue;
        widest = header_;
        widest_place = lines_.place();
      }
      if (column(text_column)) return separators[0];  // A table of one column.
    }
    if (widest.empty()) return std::nullopt;
    header_ = widest;
    no_such_column(widest_place, text_column, "--text-column");
  }

  std::optional<std::size_t> column(std::string_view name) const {
    const std::string wanted = fold(trim(name));
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (wanted.empty() || fold(trim(header_[i])) != wanted) continue;
      if (found) lines_.fail(fmt::format("two columns are named {}", excerpt(name)), "rename one");
      found = i;
    }
    return found;
  }

  std::size_t required(const std::string& name, std::string_view flag) const {
    const auto found = column(name);
    if (!found) no_such_column(lines_.place(), name, flag);
    return *found;
  }

  [[noreturn]] void no_such_column(const FileLine& at, const std::string& name, std::string_view flag) const {
    std::vector<std::string> names;
    for (const std::string& cell : header_) {
      if (names.size() < 40) names.push_back(excerpt(trim(cell)));
    }
    throw InputError(at, fmt::format("no column is named {}, only {}", excerpt(name), fmt::join(names, ", ")),
                     fmt::format("choose one with {}, or add a header row", flag));
  }

  Cells header_;
  Cells cells_;
  std::size_t named_columns_ = 0;
  std::size_t text_ = 0;
  std::optional<std::size_t> id_;
  std::optional<std::size_t> group_;
  std::optional<TableRows> rows_;
};

}  // namespace

std::unique_ptr<RecordReader> open_csv(LineReader lines, const ReadOptions& options) {
  return std::make_unique<TableReader>(std::move(lines), options, ",;\t|");
}

std::unique_ptr<RecordReader> open_tsv(LineReader lines, const ReadOptions& options) {
  return std::make_unique<TableReader>(std::move(lines), options, "\t,;|");
}

}  // namespace adlda
