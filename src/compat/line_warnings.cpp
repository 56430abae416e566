#include "compat/line_warnings.h"

#include <fmt/format.h>

#include <utility>

#include "base/strings.h"

namespace adlda {

void LineWarnings::add(const FileLine& at, const std::string& what) {
  Tally& tally = tallies_.try_emplace(what, Tally{at}).first->second;
  if (std::exchange(tally.last_line, at.line) != at.line) ++tally.lines;
}

void LineWarnings::report(Messages& messages) {
  for (const auto& [what, tally] : std::exchange(tallies_, {})) {
    messages.warn(fmt::format("{}:{}: {} {}; this is the first", tally.first.file, tally.first.line,
                              counted(tally.lines, "line"), what));
  }
}

}  // namespace adlda
