#pragma once

#include "python/call.h"
#include "records/input.h"

// Python's documents cross to the work a batch at a time, as the bytes of their records.
namespace adlda {

/// Defines `pack_texts` and `pack_counts`, which make those bytes.
void define_packing(nb::module_& module);

/// Opens the batches that the call's host has under `name`.
OpenSupplied batches_of(Call& call, std::string name);

}  // namespace adlda
