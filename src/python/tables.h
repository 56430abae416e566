#pragma once

#include "python/call.h"
#include "records/formats/parquet_file.h"
#include "records/formats/table.h"

// What Python gives to the library's reader of tables.
namespace adlda {

std::unique_ptr<Table> memory_table(TableHeader header, std::shared_ptr<const std::vector<Cells>> rows);

/// Decodes the file by pyarrow, on the thread that made the call.
std::unique_ptr<ParquetFile> open_with_pyarrow(Call& call, const std::string& path);

}  // namespace adlda
