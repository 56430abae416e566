#pragma once

#include "python/call.h"
#include "records/input.h"

// Documents pass from Python to the worker thread in batches of serialized records.
namespace adlda {

/// Defines `pack_texts` and `pack_counts`, which make those bytes.
void define_packing(nb::module_& module);

/// Opens the batches that the call's host has under `name`. `input` names the columns.
std::unique_ptr<RecordReader> open_batches(Call& call, const std::string& name, const Input& input);

}  // namespace adlda
