#pragma once

#include "train/algorithms.h"

namespace adlda {

/// Collective. Refuses a corpus in which no document has a word, or whose counts the family could not hold.
void check_trainable(const Corpus& corpus, const std::string& name, const Family& family,
                     Communicator& ranks);

}  // namespace adlda
