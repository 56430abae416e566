#pragma once

#include "base/bytes.h"
#include "tagger/tagger.h"

namespace adlda {

// These two functions write and read the section of a model file that holds the tagger.
Bytes stored_form(const Tagger& tagger);
Tagger read_tagger(std::string_view stored);
/// Reads the section that older models have instead. It lists the features of each labelled post, of which
/// only the totals are kept.
Tagger read_first_tagger(std::string_view stored);

/// Rounds the weights to the precision of the file, so that a tagger gives the same results before it is
/// saved and after it is loaded.
void round_as_stored(Tagger& tagger);

}  // namespace adlda
