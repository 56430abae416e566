#pragma once

#include <memory>

#include "base/communicator.h"
#include "records/record.h"
#include "text/tokenizer.h"

namespace adlda {

/// Collective. Reads `reader`, which only rank 0 has, to its end, and adds to the learned words of `settings`
/// from a sample of its texts. Neither their order nor the ranks have any effect. Returns a reader that gives
/// the same records again, and leaves in `known` what will make them quicker to tokenise.
std::unique_ptr<RecordReader> learn_words(std::unique_ptr<RecordReader> reader, TokenizerSettings& settings,
                                          KnownBreaks& known, Workers workers);

}  // namespace adlda
