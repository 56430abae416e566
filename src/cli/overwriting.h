#pragma once

#include "cli/options.h"

namespace adlda {

/// Refuses a command line on which one of the flags `outputs` would replace what the command reads: an
/// operand, another flag's file, a run's model, or a file in a folder of text.
void refuse_overwriting(const Arguments& arguments, const Options& options,
                        std::initializer_list<std::string_view> outputs);

}  // namespace adlda
