#pragma once

#include <string>

#include "train/session.h"

namespace adlda {

/// Collective. Writes the training documents' topic mixes. Duplicates that were left out are inferred.
void write_training_mixes(const std::string& path, TrainingSession& session, Workers workers);

}  // namespace adlda
