#pragma once

#include <atomic>
#include <memory>

#include "corpus/text_options.h"
#include "records/input.h"
#include "records/record_spool.h"

namespace adlda {

/// The records of all the files and folders that a job names, as one stream, and how to tokenize them.
struct Source {
  std::unique_ptr<RecordReader> reader;
  TextSettings settings{};
  std::string group_column{};          // The column that groups records into documents, or empty.
  bool learns_words = false;           // Whether words are learned from these records before tokenizing.
  const RecordSpool* spool = nullptr;  // The reader, where all the records were read ahead.
};

/// Call on rank 0. Checks that every path exists, reads the word lists and adds them to `watch`. Up to
/// `num_threads` files are decompressed and parsed in parallel. Where the settings depend on the text, it
/// reads all the records now, until `stop` is set.
Source open_source(Input input, Inheritance inherited, std::size_t num_threads, ListWatch& watch,
                   Messages& messages, const std::atomic<bool>* stop = nullptr);

}  // namespace adlda
