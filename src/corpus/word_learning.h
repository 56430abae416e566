#pragma once

#include <memory>

#include "base/communicator.h"
#include "records/record.h"
#include "text/tokenizer.h"

namespace adlda {

/// Collective. Reads all of `reader` (on rank 0) and adds the words found in a sample of its texts to
/// `settings`. The result depends on neither the record order nor the ranks. Returns a reader that replays
/// the records.
std::unique_ptr<RecordReader> learn_words(std::unique_ptr<RecordReader> reader, TokenizerSettings& settings,
                                          Workers workers);

}  // namespace adlda
