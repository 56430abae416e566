#pragma once

#include <nanobind/ndarray.h>

#include <vector>

#include "python/request.h"

namespace adlda {

using Matrix = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

inline Matrix to_matrix(std::vector<double> values, std::size_t num_columns) {
  auto* const kept = new std::vector(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<std::vector<double>*>(held); });
  kept->reserve(1);  // NumPy takes a null pointer as a request to allocate.
  return Matrix(kept->data(), {kept->size() / num_columns, num_columns}, owner);
}

}  // namespace adlda
