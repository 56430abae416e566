#pragma once

#include <cstdint>
#include <string>

namespace adlda {

/// The header of a NumPy file of `rows` × `columns` floats, which follow it row by row. It has the same size
/// for every shape, so it can be written again once the rows are counted.
std::string npy_header(std::uint64_t rows, std::size_t columns);

}  // namespace adlda
