#pragma once

#include <string>

#include "base/json.h"

namespace adlda {

enum class PageKind { report, comparison };

/// One HTML file that needs no network. Users' text enters only through `data`, and the scripts put it into
/// the page only as text nodes.
std::string make_page(PageKind kind, const Json& data);

}  // namespace adlda
