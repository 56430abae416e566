#pragma once

#include "cli/command.h"

namespace adlda {

// Help texts, all generated from the tables of commands and options.

std::string overview();
/// The options under their headings, leaving out those that are rarer than `rarest`.
std::string flag_table(const OptionGroups& groups, Use rarest = Use::rare,
                       std::span<const OptionSpec* const> unlisted = {});
std::string help_of(const Command& command, Use rarest);
/// In troff.
std::string manual_page();
std::string bash_completion();

}  // namespace adlda
