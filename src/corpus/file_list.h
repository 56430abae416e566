#pragma once

#include "base/errors.h"
#include "corpus/read_options.h"

namespace adlda {

/// The paths of `read`, with each folder replaced by its files at any depth, in the order of their names.
/// Hidden files and adlda's own are left out. Checks that every path is there, and that no output is to
/// replace one.
std::vector<std::string> list_files(const ReadOptions& read, Messages& messages);

}  // namespace adlda
