#include "cli/command.h"

#pragma once

namespace adlda {

// The tables of commands and options as text.

std::string overview();
/// The options under their headings. `rarest` says which are shown.
std::string flag_table(const OptionGroups& groups, Use rarest = Use::rare);
std::string help_of(const Command& command, Use rarest);
/// In troff.
std::string manual_page();
std::string bash_completion();

}  // namespace adlda
