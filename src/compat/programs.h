#pragma once

#include "compat/plda_flags.h"

namespace adlda {

// The drop-in programs. Each function is a whole `main`, and returns the exit status.

int run_plda_trainer(PldaProgram program, const std::vector<std::string>& words);
int run_plda_infer(const std::vector<std::string>& words);
int run_vw(const std::vector<std::string>& words);

}  // namespace adlda
