#pragma once

#include "base/communicator.h"
#include "io/framed_file.h"

namespace adlda {

/// Collective. Rank 0 opens a stored file, and every rank parses it. Only rank 0 needs the file.
void read_on_all_ranks(const std::function<ByteSource()>& open, const FileKind& kind, Communicator& ranks,
                       const std::function<void(FramedReader&)>& parse);

}  // namespace adlda
