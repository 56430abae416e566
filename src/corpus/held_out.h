#pragma once

#include "corpus/corpus.h"

// Loading text that is looked at or scored, not learned from. All is collective.
namespace adlda {

/// How to read `file`, which is held out from the corpus that `training` reads: alike, but never pooled.
ReadOptions held_out(ReadOptions training, const std::string& file);

LoadOptions shard_for_each_thread(Workers workers);

/// Unfiltered and unweighted.
Corpus load_as_counted(RecordStream& records, Workers workers, bool keep_names = false);

/// The same for text to score topics against, which must have words. `inherited` may be null.
Corpus load_held_out(const ReadOptions& read, const TextOptions& text, const TextSettings* inherited,
                     Workers workers, Messages& messages);

}  // namespace adlda
