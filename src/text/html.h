#pragma once

#include <string>
#include <string_view>

namespace adlda {

/// The wording of `text`: without HTML's tags, and with its entities as characters. A `<` that opens no tag
/// of HTML's, as in "a<b" or "<Friends>", stays.
std::string without_html(std::string_view text);

}  // namespace adlda
