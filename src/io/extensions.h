#pragma once

#include <initializer_list>
#include <string>

#include "base/errors.h"

namespace adlda {

/// Warns if `path` ends in the extension of a well-known format that is none of `fitting`. `contents` says
/// what the file gets.
void warn_if_misnamed(const std::string& path, std::string_view contents,
                      std::initializer_list<std::string_view> fitting, Messages& messages);

}  // namespace adlda
