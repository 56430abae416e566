#pragma once

#include "corpus/record_stream.h"

namespace adlda {

/// Collective. Opens text that decides its own tokenizer and words, such as a corpus to train on. That may
/// take passes over all of it, after which the records come from a temporary file.
RecordStream read_new_text(const Input& input, const Inheritance& inherited, Workers workers,
                           Messages& messages);

}  // namespace adlda
