#pragma once

#include <memory>

#include "corpus/file_list.h"
#include "corpus/record.h"
#include "text/tokenizer.h"

namespace adlda {

/// One file's records, whatever its format. Under --bad-records empty, one that cannot be read has only its
/// `error`. `is_first` of the files that are read together.
std::unique_ptr<RecordReader> open_records(const ListedFile& file, bool is_first, const ReadOptions& options,
                                           const TokenizerSettings& tokenizer, Messages& messages);

}  // namespace adlda
