#pragma once

#include <memory>

#include "records/file_list.h"
#include "records/input.h"

namespace adlda {

/// The tokenizer settings that affect how records are read.
struct RecordRules {
  bool must_be_tokens;      // Whether a model that splits only at spaces will read them.
  bool unwraps_word_lists;  // Whether a cell such as ['a', 'b'] is read as a list of words.
};

/// Opens a file of any format, or the in-memory records supplied under its name. If bad records are allowed,
/// an unreadable one is returned with its `error` set. `is_first` marks the first file of the input.
std::unique_ptr<RecordReader> open_file(const ListedFile& file, bool is_first, const Input& input,
                                        RecordRules rules, Messages& messages);

/// The same for rows that were cut from a file. The arguments must outlive the result.
std::unique_ptr<RecordReader> open_rows(const FileLayout& layout, std::string_view rows, const Input& input);

/// A skipped record's `error`.
std::string why_unread(const BadRecord& bad);

}  // namespace adlda
