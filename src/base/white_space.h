#pragma once

#include <string_view>
#include <vector>

namespace adlda {

/// The length in bytes of the Unicode white space character that valid UTF-8 `text` starts with, or 0.
std::size_t leading_space(std::string_view text);

/// Replaces `fields` by the runs of `text` between Unicode white space.
void split_fields(std::string_view text, std::vector<std::string_view>& fields);

/// Whether `text` has `size` bytes in a row, at most 64, of which none is an ASCII space.
bool has_run_without_space(std::string_view text, std::size_t size);

std::string_view trim(std::string_view text);

}  // namespace adlda
