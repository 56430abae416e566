#pragma once

#include "api/internals.h"
#include "python/packing.h"
#include "python/tables.h"

namespace adlda {

/// Runs `work(request, workers, call)` as a Call. It must capture by value, as `Call::run` asks.
template <class Work>
auto run_job(nb::handle host, Request request, Work work) {
  const auto call = std::make_shared<Call>(host);
  for (auto& [name, records] : request.supplied)
    records.open = [&call = *call, name = name](const Input& input) {
      return open_batches(call, name, input);
    };
  if constexpr (ADLDA_HAS_ARROW == 0)
    request.open_parquet = [&call = *call](const std::string& path) { return open_with_pyarrow(call, path); };
  return call->run([=](Workers workers) { return work(request, workers, *call); });
}

/// For work that needs no options and no threads.
template <class Work>
auto run_task(nb::handle host, Work work) {
  return std::make_shared<Call>(host)->run([=](Workers) { return work(); });
}

/// Defines `Model`, and the calls on it that involve no text.
void define_model(nb::module_& module);
/// Defines the calls that analyse each document: `transform`, `tag`, `explain` and `tokenize`.
void define_analysis(nb::module_& module);
/// Defines `Index`, and the jobs on it.
void define_index(nb::module_& module);

}  // namespace adlda
