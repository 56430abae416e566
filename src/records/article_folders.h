#pragma once

#include <span>

#include "records/file_list.h"

namespace adlda {

/// Throws InputError if no format is given, and the files that would be read line by line may well be one
/// document each.
void check_not_articles(std::span<const ListedFile> files, const Input& input);

}  // namespace adlda
