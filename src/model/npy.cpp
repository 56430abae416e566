#include "model/npy.h"

#include <fmt/format.h>

#include "base/bytes.h"

namespace adlda {

std::string npy_header(std::uint64_t rows, std::size_t columns) {
  const std::string description =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  Bytes header("\x93NUMPY\x01\x00", 8);
  put_fixed<std::uint16_t>(header, 118);  // So that the data starts at byte 128.
  return header + fmt::format("{:<117}\n", description);
}

}  // namespace adlda
