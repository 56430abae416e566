#pragma once

#include "variational/kernels.h"

namespace adlda {

/// The kernels in plain loops over Boost's digamma, to hold the vector ones against.
VariationalKernels reference_kernels();

}  // namespace adlda
