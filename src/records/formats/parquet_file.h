#pragma once

#include <memory>
#include <string>
#include <vector>

#include "records/formats/arrow_cells.h"

namespace adlda {

/// What Apache Arrow does for the Parquet reader: it decodes a file into batches. The program links Arrow for
/// that, and the Python package may call pyarrow instead.
class ParquetFile {
 public:
  static constexpr std::int64_t rows_per_batch = 4096;
  static constexpr std::int64_t buffer_bytes = 1 << 20;

  virtual ~ParquetFile() = default;

  /// Sets `schema` to the type of a row. Returns the dotted names of the columns that are stored as INT96.
  virtual std::vector<std::string> describe(ArrowSchema& schema) = 0;
  /// Gives the next rows of the top-level `columns`, which are the same in every call. False at the end.
  virtual bool read(const std::vector<std::string>& columns, ArrowSchema& schema, ArrowArray& batch) = 0;
};

/// Throws InputError in a build without Arrow.
std::unique_ptr<ParquetFile> open_with_arrow(const std::string& path);

/// Throws the InputError for a file that Arrow could not decode.
[[noreturn]] void refuse_parquet(const std::string& path, std::string_view reason);

}  // namespace adlda
