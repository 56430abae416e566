#pragma once

#include <memory>

#include "io/file_list.h"
#include "records/record.h"
#include "text/tokenizer.h"

namespace adlda {

/// One file's records, whatever its format. Under --bad-records empty, one that cannot be read has only its
/// `error`. `is_first` of the files that are read together.
std::unique_ptr<RecordReader> open_records(const ListedFile& file, bool is_first, const ReadOptions& options,
                                           const TokenizerSettings& tokenizer, Messages& messages);

/// Supplied records, with the same treatment and warnings as if they had been saved as a table.
std::unique_ptr<RecordReader> as_table_rows(std::unique_ptr<RecordReader> rows, const std::string& name,
                                            const ReadOptions& options, const TokenizerSettings& tokenizer,
                                            Messages& messages);

}  // namespace adlda
