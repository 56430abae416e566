#pragma once

#include <string>
#include <vector>

namespace adlda {

/// The whole of the stand-in for `vw --lda`; returns the exit status.
int run_vw(const std::vector<std::string>& words);

}  // namespace adlda
