#pragma once

#include <string>

#include "corpus/record_stream.h"

namespace adlda {

/// Collective. Writes each document's tokens on a line of standard output, between spaces: as training would
/// see them, or as the model that the options name does, known to it or not.
void print_tokens(const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
