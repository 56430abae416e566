#pragma once

#include <functional>
#include <memory>

#include "records/record.h"

namespace adlda {

using OpenRecords = std::function<std::unique_ptr<RecordReader>(Messages& messages)>;

/// Calls `open` and reads its records on a new thread, about `max_bytes` ahead at most. Its messages and its
/// error reach the caller's thread in their place among the records. It must not wait for a pipe.
std::unique_ptr<RecordReader> read_ahead(OpenRecords open, std::size_t max_bytes, Messages& messages);

}  // namespace adlda
