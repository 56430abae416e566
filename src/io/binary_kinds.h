#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/errors.h"

namespace adlda {

bool starts_as_parquet(std::string_view head);

/// Throws an InputError that names the file's type, if `head` is the start of a known binary format.
void check_not_binary(std::string_view head, const std::string& name);

/// Warns if `path` has a well-known extension that is not in `fitting`. `contents` describes what is written.
void warn_if_misnamed(const std::string& path, std::string_view contents,
                      std::initializer_list<std::string_view> fitting, Messages& messages);

}  // namespace adlda
