#pragma once

#include <string>
#include <vector>

#include "base/errors.h"

namespace adlda {

struct ListedFile {
  std::string path;
  std::string name;  // The path below the folder that was named, or as it was given.
};

/// `paths`, with each folder replaced by its files at any depth, in the order of their names.
/// Hidden files, Hadoop's and Spark's marks and adlda's own are left out. Checks that every path is there,
/// and that no output is to replace one.
std::vector<ListedFile> list_files(const std::vector<std::string>& paths, Messages& messages,
                                   const std::string& own_output = {});

}  // namespace adlda
