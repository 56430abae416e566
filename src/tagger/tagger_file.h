#pragma once

#include "base/bytes.h"
#include "tagger/tagger.h"

namespace adlda {

// A tagger as a section of a model's file.
Bytes stored_form(const Tagger& tagger);
Tagger read_tagger(std::string_view stored);

/// Rounds the weights to the precision of the file, so that a new tagger tags as it will after loading.
void round_as_stored(Tagger& tagger);

}  // namespace adlda
