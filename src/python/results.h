#include <nanobind/nanobind.h>

#pragma once

namespace adlda {

/// Defines the library's types of results, as classes whose fields can be read.
void define_results(nanobind::module_& module);

}  // namespace adlda
