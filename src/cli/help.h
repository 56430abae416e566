#pragma once

#include "cli/command.h"

// The option tables as text.
namespace adlda {

std::string overview(const Commands& commands);
std::string flag_table(const Options& options);
std::string help_of(Command& command);
/// In troff.
std::string manual_page(const Commands& commands);
std::string bash_completion(const Commands& commands);

}  // namespace adlda
