#ifdef ADLDA_WITH_ARROW

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>
#include <numeric>

#include "records/formats/parquet_file.h"

namespace adlda {
namespace {

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) add_leaves(child, leaves);
}

class ArrowFile final : public ParquetFile {
 public:
  explicit ArrowFile(std::string path) : path_(std::move(path)) {
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_buffer_size(buffer_bytes);
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(false);
    batches.set_batch_size(rows_per_batch);
    batches.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.OpenFile(path_, false, properties));
    check(builder.properties(batches)->Build(&file_));
  }

  std::vector<std::string> describe(ArrowSchema& schema) override {
    std::shared_ptr<arrow::Schema> own;
    check(file_->GetSchema(&own));
    check(arrow::ExportSchema(*own, &schema));
    std::vector<std::string> int96;
    const parquet::SchemaDescriptor& stored = *file_->parquet_reader()->metadata()->schema();
    for (int leaf = 0; leaf < stored.num_columns(); ++leaf) {
      if (stored.Column(leaf)->physical_type() == parquet::Type::INT96)
        int96.push_back(stored.Column(leaf)->path()->ToDotString());
    }
    return int96;
  }

  bool read(const std::vector<std::string>& columns, ArrowSchema& schema, ArrowArray& batch) override {
    if (!batches_) start(columns);
    std::shared_ptr<arrow::RecordBatch> rows;
    check(batches_->ReadNext(&rows));
    if (!rows) return false;
    check(rows->Validate());
    check(arrow::ExportRecordBatch(*rows, &batch, &schema));
    return true;
  }

 private:
  void check(const arrow::Status& status) const {
    if (!status.ok()) refuse_parquet(path_, status.message());
  }

  void start(const std::vector<std::string>& columns) {
    std::vector<int> leaves;
    for (const parquet::arrow::SchemaField& field : file_->manifest().schema_fields) {
      if (std::ranges::count(columns, field.field->name()) > 0) add_leaves(field, leaves);
    }
    std::vector<int> row_groups(static_cast<std::size_t>(file_->num_row_groups()));
    std::iota(row_groups.begin(), row_groups.end(), 0);
    auto opened = file_->GetRecordBatchReader(row_groups, leaves);
    check(opened.status());
    batches_ = std::move(opened).ValueUnsafe();
  }

  std::string path_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

}  // namespace

std::unique_ptr<ParquetFile> open_with_arrow(const std::string& path) {
  return std::make_unique<ArrowFile>(path);
}

}  // namespace adlda

#else

#include "base/errors.h"
#include "records/formats/parquet_file.h"

std::unique_ptr<adlda::ParquetFile> adlda::open_with_arrow(const std::string& path) {
  throw InputError(path + " is Parquet, and this build has no Apache Arrow to read it",
                   "build with `ADLDA_CONDA=1 scripts/quickstart.sh`, or save it as CSV or JSON Lines");
}

#endif
