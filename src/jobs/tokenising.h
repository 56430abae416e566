#pragma once

#include <string>

#include "corpus/record_stream.h"

namespace adlda {

/// Collective. Writes each document's tokens on a line of standard output, between spaces: as training would
/// see them, or as the model at `model_path` does, known to it or not.
void print_tokens(const ReadOptions& read, const TextOptions& text, const std::string& model_path,
                  Workers workers, Messages& messages);

}  // namespace adlda
