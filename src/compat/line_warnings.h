#pragma once

#include <map>
#include <string>

#include "base/errors.h"

namespace adlda {

/// Reports input that PLDA or VW drop silently: one warning per cause, with a count and the first line.
class LineWarnings {
 public:
  /// `what` completes "3 lines ...".
  void add(const FileLine& at, const std::string& what);
  void report(Messages& messages);

 private:
  struct Tally {
    FileLine first;
    std::uint64_t last_line = 0;
    std::uint64_t lines = 0;
  };
  std::map<std::string, Tally> tallies_;
};

}  // namespace adlda
