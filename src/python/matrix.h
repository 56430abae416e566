#pragma once

#include <nanobind/ndarray.h>

#include <vector>

#include "python/request.h"

namespace adlda {

using Matrix = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

/// `values` is any vector of doubles.
template <class Values>
Matrix to_matrix(Values values, std::size_t num_columns) {
  auto* const kept = new Values(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Values*>(held); });
  kept->reserve(1);  // NumPy takes a null pointer as a request to allocate.
  return Matrix(kept->data(), {kept->size() / num_columns, num_columns}, owner);
}

}  // namespace adlda
