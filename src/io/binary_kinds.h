#pragma once

#include <string>
#include <string_view>

namespace adlda {

/// Whether a file that starts with `head` is Parquet.
bool starts_as_parquet(std::string_view head);

/// Throws an InputError that names what the file is, if `head` starts a known kind that is no text.
void check_not_binary(std::string_view head, const std::string& name);

}  // namespace adlda
