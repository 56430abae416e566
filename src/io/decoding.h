#pragma once

#include <memory>
#include <string>

#include "io/byte_stream.h"

namespace adlda {

/// Throws InputError unless ICU knows the encoding.
void check_encoding(const std::string& name);

/// Converts `source` to UTF-8. A byte-order mark overrides and updates `encoding`; with neither, the bytes
/// pass unchanged. Invalid input gives invalid UTF-8, so that LineReader can report the line. A known binary
/// format throws an InputError that mentions `name`.
std::unique_ptr<ByteStream> decoded(std::unique_ptr<ByteStream> source, std::string& encoding,
                                    const std::string& name);

}  // namespace adlda
