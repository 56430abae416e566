#pragma once

#include <memory>

#include "base/communicator.h"
#include "corpus/text_options.h"
#include "records/block_reader.h"
#include "records/input.h"

namespace adlda {

/// The records of all the files and folders that a job names, as one stream, and how to tokenize them.
struct Source {
  /// The records of one reader, which only rank 0 needs to have.
  static Source of(std::unique_ptr<RecordReader> reader, TextSettings settings = {},
                   std::string group_column = {});

  std::vector<SourceFile> files{};       // Only rank 0 has any.
  std::shared_ptr<const Input> input{};  // How their rows are parsed.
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

/// Collective. Checks that every path exists, and reads no record. The other ranks get only what they need to
/// parse rows.
OpenedSource open_source(const Input& input, const Inheritance& inherited, Communicator& ranks,
                         Messages& messages);

/// Collective. Gives every rank the settings and the word lists of rank 0's source.
void share_settings(Source& source, Communicator& ranks);

}  // namespace adlda
