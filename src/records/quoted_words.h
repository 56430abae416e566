#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adlda {

/// The words of `text`, if it is a list of quoted strings as Python, NumPy or JSON writes it.
std::optional<std::vector<std::string>> quoted_words(std::string_view text);

}  // namespace adlda
