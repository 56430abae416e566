#pragma once

#include <string>
#include <string_view>

namespace adlda {

/// `text` without HTML tags and with entities decoded. A `<` that opens no HTML tag, as in "a<b" or
/// "<Friends>", stays.
std::string without_html(std::string_view text);

}  // namespace adlda
