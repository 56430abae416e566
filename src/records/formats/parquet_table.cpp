#include "base/unicode.h"
#include "io/limits.h"
#include "records/formats/parquet_file.h"
#include "records/formats/table.h"

namespace adlda {
namespace {

bool is_struct(const ArrowSchema& type) { return type.format == std::string_view("+s"); }

std::span<ArrowSchema* const> fields_of(const ArrowSchema& type) {
  return {type.children, static_cast<std::size_t>(type.n_children)};
}

void list_fields(const ArrowSchema& type, const std::string& prefix, Cells& names) {
  for (const ArrowSchema* field : fields_of(type)) {
    if (is_struct(*field)) {
      list_fields(*field, prefix + field->name + '.', names);
    } else {
      names.push_back(prefix + field->name);
    }
  }
}

/// The indices that lead to the field with the folded `name`, through structs. Empty if there is none.
std::vector<std::size_t> path_to(const ArrowSchema& type, const std::string& name) {
  std::vector<std::size_t> path;
  for (std::size_t index = 0; !name.empty() && index < fields_of(type).size(); ++index) {
    const ArrowSchema& field = *type.children[index];
    const std::string own = fold(field.name);
    if (own == name) return {index};
    if (!is_struct(field) || !name.starts_with(own + '.')) continue;
    const std::vector<std::size_t> inner = path_to(field, name.substr(own.size() + 1));
    if (inner.empty()) continue;
    path = {index};
    path.insert(path.end(), inner.begin(), inner.end());
  }
  return path;
}

/// Only the selected columns are decoded, a batch of rows at a time.
class ParquetTable final : public Table {
 public:
  ParquetTable(std::unique_ptr<ParquetFile> file, const std::string& path)
      : file_(std::move(file)), place_{path, 0}, int96_{file_->describe(schema_)} {
    header_.place = {path, 1};
    list_fields(schema_, "", header_.names);
  }

  const TableHeader& header() override { return header_; }

  void select(std::span<const Column> columns) override {
    for (const auto& [name, required_by, keeps_structure, may_be_unreadable] : columns) {
      const std::vector<std::size_t> path = path_to(schema_, fold(name));
      if (path.empty() && required_by != nullptr) header_.required(name, *required_by);
      selected_.push_back({name, keeps_structure, may_be_unreadable, int96_.has(name)});
      if (!path.empty() && std::ranges::count(decoded_, schema_.children[path[0]]->name) == 0)
        decoded_.emplace_back(schema_.children[path[0]]->name);
    }
    // The rows must be counted even if all that is wanted of them is in the names of their folders.
    if (decoded_.empty() && schema_.n_children > 0) decoded_.emplace_back(schema_.children[0]->name);
  }

  bool next(Row& row) override {
    std::ranges::fill(row, std::nullopt);
    while (next_row_ == batch_.length) {
      if (!read_batch()) return false;
    }
    const std::int64_t at = next_row_++;
    ++place_.line;
    for (std::size_t column = 0; column < selected_.size(); ++column) {
      if (!selected_[column].path.empty()) row[column] = text_of(selected_[column], at);
    }
    return true;
  }

  const FileLine& place() const override { return place_; }

 private:
  struct Selected {
    std::string name;
    bool keeps_structure;
    bool may_be_unreadable;
    bool is_int96;                    // Spark's times, which are in UTC but which Arrow gives without a zone.
    std::vector<std::size_t> path{};  // In the batch.
    std::string text{};
  };

  bool read_batch() {
    schema_.reset();
    batch_.reset();
    next_row_ = batch_.length = 0;
    if (decoded_.empty() || !file_->read(decoded_, schema_, batch_)) {
      decoded_.clear();
      return false;
    }
    for (Selected& column : selected_) column.path = path_to(schema_, fold(column.name));
    return true;
  }

  std::string_view text_of(Selected& column, std::int64_t row) const {
    column.text.clear();
    const ArrowSchema* type = &schema_;
    const ArrowArray* array = &batch_;
    for (const std::size_t index : column.path) {
      if (is_null_at(*array, row)) return {};
      row += array->offset;
      type = type->children[index];
      array = array->children[index];
    }
    if (!append_cell(*type, *array, row, column.keeps_structure, column.text) && !column.may_be_unreadable) {
      throw InputError(
          place_, fmt::format("the column {} is nested, or of a type that has no text", excerpt(column.name)),
          "name a field inside it as a.b, or save it as strings");
    }
    if (column.is_int96 && !column.text.empty() && std::string_view(type->format).ends_with(':'))
      column.text += 'Z';
    if (column.text.size() > max_record_bytes || !is_utf8(column.text)) {
      throw BadRecord(place_,
                      fmt::format("this row's {} is not UTF-8, or is longer than the limit of {} MiB",
                                  excerpt(column.name), max_record_bytes >> 20),
                      fmt::format("correct it, or pass {}", opt::bad_records.set_to("empty")));
    }
    return column.text;
  }

  std::unique_ptr<ParquetFile> file_;
  FileLine place_;                // Its line is the row's number.
  Released<ArrowSchema> schema_;  // The file's at first, and then the batch's.
  Released<ArrowArray> batch_;
  TableHeader int96_;
  TableHeader header_;
  std::vector<Selected> selected_;
  std::vector<std::string> decoded_;  // The top-level columns that hold those.
  std::int64_t next_row_ = 0;
};

}  // namespace

void refuse_parquet(const std::string& path, std::string_view reason) {
  throw InputError(fmt::format("{} cannot be read as Parquet: {}", path, excerpt(reason)),
                   "copy or export it again");
}

std::unique_ptr<Table> open_parquet(const std::string& path, const Input& input) {
  if (!std::filesystem::is_regular_file(path))
    throw InputError("Parquet is read from its end, so it cannot come through a pipe", "name the file");
  return std::make_unique<ParquetTable>(input.open_parquet ? input.open_parquet(path) : open_with_arrow(path),
                                        path);
}

}  // namespace adlda
