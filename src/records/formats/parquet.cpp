#include "records/formats/formats.h"

#ifdef ADLDA_WITH_ARROW

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <fmt/ranges.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <cmath>
#include <numeric>
#include <set>

#include "base/unicode.h"
#include "io/limits.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

constexpr std::int64_t rows_per_batch = 4096;
constexpr std::int64_t read_buffer_bytes = 1 << 20;

/// The indices that lead to the field `name`, through structs. Empty if there is none.
std::vector<int> path_to(const arrow::FieldVector& fields, const std::string& name) {
  std::vector<int> path;
  for (int index = 0; index < std::ssize(fields); ++index) {
    const std::string own = fold(fields[index]->name());
    if (own == name) return {index};
    if (fields[index]->type()->id() != arrow::Type::STRUCT || !name.starts_with(own + '.')) continue;
    std::vector<int> inner = path_to(fields[index]->type()->fields(), name.substr(own.size() + 1));
    if (inner.empty()) continue;
    path = {index};
    path.insert(path.end(), inner.begin(), inner.end());
  }
  return path;
}

void add_leaves(const parquet::arrow::SchemaField& field, std::set<int>& leaves) {
  if (field.is_leaf()) leaves.insert(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) add_leaves(child, leaves);
}

/// Only the columns that are asked for are read, a batch of rows at a time.
class ParquetReader final : public RecordReader {
 public:
  ParquetReader(const std::string& path, const Input& input) : place_{path, 0} {
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_buffer_size(read_buffer_bytes);
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(false);
    batches.set_batch_size(rows_per_batch);
    batches.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.OpenFile(path, false, properties));
    check(builder.properties(batches)->Build(&file_));

    const parquet::SchemaDescriptor& stored = *file_->parquet_reader()->metadata()->schema();
    for (int leaf = 0; leaf < stored.num_columns(); ++leaf) {
      if (stored.Column(leaf)->physical_type() == parquet::Type::INT96)
        spark_times_.insert(fold(stored.Column(leaf)->path()->ToDotString()));
    }
    std::vector<int> row_groups(static_cast<std::size_t>(file_->num_row_groups()));
    std::iota(row_groups.begin(), row_groups.end(), 0);
    batches_ = checked(file_->GetRecordBatchReader(row_groups, choose_leaves(input)));
    for (const WantedColumn& column : wanted_columns(input)) {
      std::vector<int> found = path_to(batches_->schema()->fields(), fold(column.name));
      if (!found.empty()) columns_.emplace_back(column, std::move(found));
    }
  }

  bool next(Record& record) override {
    while (!batch_ || row_ == batch_->num_rows()) {
      check(batches_->ReadNext(&batch_));
      if (!batch_) return false;
      row_ = 0;
    }
    const std::int64_t row = row_++;
    ++place_.line;
    for (const auto& [column, path] : columns_) {
      std::shared_ptr<arrow::Scalar> value = checked(batch_->column(path[0])->GetScalar(row));
      for (std::size_t level = 1; level < path.size() && value->is_valid; ++level)
        value = std::shared_ptr(static_cast<const arrow::StructScalar&>(*value).value[path[level]]);
      std::string text = text_of(*value, column, true);
      if (value->is_valid && spark_times_.contains(fold(column.name))) text += 'Z';
      if (text.size() > max_record_bytes || !is_utf8(text)) {
        throw BadRecord(place_,
                        fmt::format("this row's {} is not UTF-8, or is longer than the limit of {} MiB",
                                    excerpt(column.name), max_record_bytes >> 20),
                        fmt::format("correct it, or pass {}", opt::bad_records.set_to("empty")));
      }
      fill_column(column, text, place_, record);
    }
    return true;
  }

 private:
  void check(const arrow::Status& status) const {
    if (!status.ok())
      throw InputError(
          fmt::format("{} cannot be read as Parquet: {}", place_.file, excerpt(status.message())),
          "copy or export it again");
  }
  template <class T>
  T checked(arrow::Result<T> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }

  std::vector<int> choose_leaves(const Input& input) const {
    std::shared_ptr<arrow::Schema> schema;
    check(file_->GetSchema(&schema));
    std::set<int> leaves;
    for (const WantedColumn& column : wanted_columns(input)) {
      const std::vector<int> path = path_to(schema->fields(), fold(column.name));
      if (!path.empty()) add_leaves(file_->manifest().schema_fields[path[0]], leaves);
      if (!path.empty() || !column.is_required) continue;
      throw InputError(fmt::format("{}: no column is named {}, only {}", place_.file, excerpt(column.name),
                                   shortened(fmt::to_string(fmt::join(schema->field_names(), ", ")), 1000)),
                       fmt::format("choose one with {}", *column.option));
    }
    return {leaves.begin(), leaves.end()};
  }

  std::string text_of(const arrow::Scalar& value, const WantedColumn& column, bool may_be_list) const {
    if (!value.is_valid) return {};
    if (const auto* extended = dynamic_cast<const arrow::ExtensionScalar*>(&value))
      return text_of(*extended->value, column, may_be_list);
    if (const auto* fixed = dynamic_cast<const arrow::FixedSizeBinaryScalar*>(&value);
        fixed != nullptr && fixed->view().size() == 16) {
      const std::string hex = fmt::format("{:02x}", fmt::join(std::span(fixed->value->data(), 16), ""));
      return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4),
                         hex.substr(16, 4), hex.substr(20));
    }
    if (const auto* real = dynamic_cast<const arrow::DoubleScalar*>(&value))
      return std::isnan(real->value) ? "" : fmt::to_string(real->value);
    if (const auto* bytes = dynamic_cast<const arrow::BaseBinaryScalar*>(&value))
      return std::string(bytes->view());
    if (const auto* coded = dynamic_cast<const arrow::DictionaryScalar*>(&value))
      return text_of(*checked(coded->GetEncodedValue()), column, may_be_list);
    if (const auto* list = dynamic_cast<const arrow::BaseListScalar*>(&value);
        list != nullptr && may_be_list) {
      std::string joined;
      for (std::int64_t i = 0; i < list->value->length(); ++i)
        joined += text_of(*checked(list->value->GetScalar(i)), column, false) + ' ';
      return joined;
    }
    if (arrow::is_nested(value.type->id()))
      throw InputError(place_, fmt::format("the column {} is nested", excerpt(column.name)),
                       "name a field inside it as a.b");
    return value.ToString();
  }

  FileLine place_;  // Its line is the row's number.
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::vector<std::pair<WantedColumn, std::vector<int>>> columns_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  std::int64_t row_ = 0;
  std::set<std::string> spark_times_;  // The INT96 columns: times in UTC, which Arrow shows without a zone.
};

}  // namespace

std::unique_ptr<RecordReader> open_parquet(const std::string& path, const Input& input) {
  if (!std::filesystem::is_regular_file(path))
    throw InputError("Parquet is read from its end, so it cannot come through a pipe", "name the file");
  return std::make_unique<ParquetReader>(path, input);
}

}  // namespace adlda

#else

std::unique_ptr<adlda::RecordReader> adlda::open_parquet(const std::string& path, const Input& /*input*/) {
  throw InputError(path + " is Parquet, and this build has no Apache Arrow to read it",
                   "build with `ADLDA_CONDA=1 scripts/quickstart.sh`, or save it as CSV or JSON Lines");
}

#endif
