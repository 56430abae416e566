#pragma once

#include "base/communicator.h"
#include "corpus/block_spool.h"
#include "text/tokenizer.h"

namespace adlda {

/// Collective. Adds the words found in a sample of the texts of all ranks' `spool` to `settings`. The result
/// depends on neither the record order nor the ranks.
void learn_words(const BlockSpool& spool, TokenizerSettings& settings, Workers workers);

}  // namespace adlda
