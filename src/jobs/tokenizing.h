#pragma once

#include "corpus/record_stream.h"

namespace adlda {

/// Collective. Prints each document's tokens on a line, as training would see them. With `opt::model` it uses
/// that model's tokenizer, and keeps the words that are not in its vocabulary.
void print_tokens(const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
