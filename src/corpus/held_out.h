#pragma once

#include "corpus/corpus.h"

// Loading text for inspection or evaluation. Functions that take `Workers` are collective.
namespace adlda {

/// The input options for the held-out `file`: those of `training`, without grouping, and with the tokenizer,
/// filter and weighting options cleared so that they are inherited.
Input held_out(Input training, const std::string& file);

LoadOptions shard_for_each_thread(Workers workers);

/// Unfiltered and unweighted.
Corpus load_as_counted(RecordStream& records, Workers workers, bool keep_names = false);

/// The same for the `records` of `input` as text to evaluate on, which must have at least one word.
Corpus load_held_out(RecordStream records, const Input& input, Workers workers);
/// Opens them first, to be tokenized by `settings`.
Corpus load_held_out(const Input& input, const TextSettings& settings, Workers workers, Messages& messages);

}  // namespace adlda
