#pragma once

#include <string>

#include "train/session.h"

namespace adlda {

/// Collective. Writes the mixes that a finished session has for its own documents. Copies that it left out
/// are inferred.
void write_training_mixes(const std::string& path, TrainingSession& session, Workers workers);

}  // namespace adlda
