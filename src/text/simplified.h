#pragma once

#include <string>

namespace adlda {

/// Replaces traditional Chinese characters by simplified ones, one for one.
void simplify(std::string& text);

}  // namespace adlda
