#pragma once

#include <memory>

#include "base/communicator.h"
#include "corpus/text_options.h"
#include "records/input.h"
#include "records/record_spool.h"

namespace adlda {

/// The records of all the files and folders that a job names, as one stream, and how to tokenize them.
struct Source {
  std::unique_ptr<RecordReader> reader;  // Only rank 0 has one.
  TextSettings settings{};
  std::string group_column{};  // The column that groups records into documents, or empty.
  std::shared_ptr<const std::vector<std::string>> columns{};  // For a count matrix: each column's word.
  std::unique_ptr<ListWatch> watch = std::make_unique<ListWatch>();
};

/// A source whose settings are still to be chosen, with what its files imply for them.
struct OpenedSource {
  Source source;
  /// What the job inherits. If that was nothing, the first prepared corpus gives the settings.
  Inheritance inherited{};
  std::unique_ptr<TextSettings> of_prepared{};  // What `inherited` then points to.
  bool has_text = false;                        // False if all files hold counts of words.
  bool has_new_text = false;                    // Whether any of the text may still change the settings.
};

/// Call on rank 0. Checks that every path exists, and reads no record. Up to `num_threads` files will be
/// decompressed and parsed in parallel.
OpenedSource open_source(const Input& input, const Inheritance& inherited, std::size_t num_threads,
                         Messages& messages);

/// Collective. Gives every rank the settings, the grouping and the word lists of rank 0's source.
void share_settings(Source& source, Communicator& ranks);

}  // namespace adlda
