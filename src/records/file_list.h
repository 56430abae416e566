#pragma once

#include <string>
#include <vector>

#include "records/input.h"

namespace adlda {

struct ListedFile {
  std::string path;
  std::string name;  // The path below the folder that was named, or as it was given.
};

/// `paths`, with each folder expanded recursively in name order. Hidden files, Hadoop's and Spark's marker
/// files and adlda's own outputs are skipped, and a Delta table gives what its log lists. Checks that every
/// path exists and that no output replaces one.
std::vector<ListedFile> list_files(const std::vector<std::string>& paths, const Input& input,
                                   Messages& messages);

}  // namespace adlda
