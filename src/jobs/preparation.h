#pragma once

#include "corpus/record_stream.h"

namespace adlda {

/// Collective. Tokenizes the records on all workers, and stores them. Returns their number, on rank 0. With
/// `held_out`, a deterministic tenth of them goes to that file instead, ungrouped.
std::uint64_t prepare_corpus(const Input& input, const Inheritance& inherited, const std::string& out,
                             Workers workers, Messages& messages, const std::string& held_out = {});

/// Collective. Tokenizes all records, and passes each to `keep` on rank 0 as word counts, in order.
void map_to_counted(RecordStream& records, const std::function<void(const Record&)>& keep);

/// Collective. Prints each document's tokens on a line, as training would see them. With `opt::model` it uses
/// that model's tokenizer, and keeps the words that are not in its vocabulary.
void print_tokens(const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
