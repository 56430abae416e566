#pragma once

#include "base/communicator.h"
#include "records/record_spool.h"
#include "text/tokenizer.h"

namespace adlda {

/// Collective. Adds the words found in a sample of the texts of rank 0's `spool` to `settings`. The result
/// depends on neither the record order nor the ranks.
void learn_words(const RecordSpool* spool, TokenizerSettings& settings, Workers workers);

}  // namespace adlda
