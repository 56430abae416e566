#pragma once

#include <memory>
#include <string_view>

#include "io/file.h"

namespace adlda {

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// The next bytes, valid until the next call; empty at the end. Blocks only until one byte is available.
  virtual std::string_view next() = 0;
};

/// The contents of `file`, decompressed if they are gzip, zstd, bzip2 or xz. `file` must outlive the result.
/// A truncated or corrupt stream is an InputError.
std::unique_ptr<ByteStream> decompressed(File& file);

}  // namespace adlda
