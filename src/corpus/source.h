#pragma once

#include <memory>

#include "corpus/text_settings.h"
#include "records/input.h"

namespace adlda {

/// The records of all the files and folders that a job names, as one stream, and how to tokenize them.
struct Source {
  std::unique_ptr<RecordReader> reader;
  TextSettings settings{};
  std::string group_column{};  // By which records are pooled; empty if they are not.
  bool learns_words = false;   // From these records, before they are tokenized.
};

/// On rank 0. Checks that every path is there, and reads the word lists, which it adds to `watch`. With
/// several threads, as many files will be decompressed and parsed side by side.
Source open_source(Input input, Inheritance inherited, std::size_t num_threads, ListWatch& watch,
                   Messages& messages);

}  // namespace adlda
