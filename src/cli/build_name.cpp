#include "build_name.h"

#include "cli/program.h"

namespace adlda {

std::string build_name() { return ADLDA_VERSION " (build " ADLDA_BUILD_HASH ")"; }

}  // namespace adlda
