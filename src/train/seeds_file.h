#pragma once

#include <string>

#include "base/communicator.h"
#include "model/curation.h"

namespace adlda {

/// Collective. The categories for the topics from 0, with their words as they were typed: lines of `name:
/// word word`, YAML's lists under names, or a JSON object of lists.
Curation read_seeds(const std::string& path, const std::string& encoding, Communicator& ranks);

}  // namespace adlda
