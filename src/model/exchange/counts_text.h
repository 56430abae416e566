#pragma once

#include "io/file.h"
#include "model/exchange/import_options.h"

// `word TAB topic TAB count` for each cell that is not 0.
namespace adlda {

void export_counts(const TopicModel& model, AtomicFile& file);
TopicModel import_counts(const std::string& path, const Options& options);

/// Whole counts as integers, and others with the digits that give the same double back.
std::string exact_count(double count);

}  // namespace adlda
