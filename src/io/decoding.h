#pragma once

#include <memory>
#include <string>

#include "io/byte_stream.h"

namespace adlda {

/// Throws InputError unless ICU knows the encoding.
void check_encoding(const std::string& name);

/// `source` as UTF-8. A byte-order mark overrides `encoding`, which is then set to what the mark says.
/// With no encoding, the bytes pass as they are.
/// Where the source is invalid, so is the result, so that the line reader can name the line. A known
/// kind of file that is no text is refused under its `name`.
std::unique_ptr<ByteStream> decoded(std::unique_ptr<ByteStream> source, std::string& encoding,
                                    const std::string& name);

}  // namespace adlda
