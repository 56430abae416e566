#pragma once

#include <memory>

#include "io/file_list.h"
#include "records/input.h"

namespace adlda {

/// What reading needs to know of the tokenizer.
struct RecordRules {
  TokenizerKind tokenizer;
  bool unwraps_word_lists;  // Whether a cell such as ['a', 'b'] is its words.
};

/// One file's records, whatever its format, or those that are supplied under its name. Where bad records are
/// let through, one that cannot be read has only its `error`. `is_first` of the files that are read together.
std::unique_ptr<RecordReader> open_file(const ListedFile& file, bool is_first, const Input& input,
                                        RecordRules rules, Messages& messages);

}  // namespace adlda
