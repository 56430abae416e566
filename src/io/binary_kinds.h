#pragma once

#include <string>
#include <string_view>

namespace adlda {

bool starts_as_parquet(std::string_view head);

/// Throws an InputError that names the file's type, if `head` is the start of a known binary format.
void check_not_binary(std::string_view head, const std::string& name);

}  // namespace adlda
