#pragma once

#include <initializer_list>
#include <string>

#include "base/errors.h"

namespace adlda {

/// Warns if `path` has a well-known extension that is not in `fitting`. `contents` describes what is written.
void warn_if_misnamed(const std::string& path, std::string_view contents,
                      std::initializer_list<std::string_view> fitting, Messages& messages);

}  // namespace adlda
