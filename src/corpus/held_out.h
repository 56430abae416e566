#pragma once

#include "corpus/corpus.h"

// Loading text that is looked at or scored, not learned from. All is collective.
namespace adlda {

/// How to read `file`, which is held out from the corpus of `training`: alike, but never pooled, and with all
/// that concerns words left to be inherited.
Input held_out(Input training, const std::string& file);

LoadOptions shard_for_each_thread(Workers workers);

/// Unfiltered and unweighted.
Corpus load_as_counted(RecordStream& records, Workers workers, bool keep_names = false);

/// The same for text to score topics against, which must have words. `inherited` may be null.
Corpus load_held_out(const Input& input, const TextSettings* inherited, Workers workers, Messages& messages);

}  // namespace adlda
