#pragma once

#include <functional>
#include <memory>

#include "records/record.h"

namespace adlda {

using OpenRecords = std::function<std::unique_ptr<RecordReader>(Messages& messages)>;

/// Calls `open` and reads up to about `max_bytes` ahead on a new thread. Messages and errors reach the
/// caller's thread in order with the records. The reader must not block on a pipe.
std::unique_ptr<RecordReader> read_ahead(OpenRecords open, std::size_t max_bytes, Messages& messages);

}  // namespace adlda
