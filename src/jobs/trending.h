#pragma once

#include "jobs/inference.h"
#include "trends/timeline.h"

namespace adlda {

/// Collective. The timeline of `records`, which have times, on rank 0.
Timeline follow_topics(const TopicModel& model, RecordStream& records, Period period,
                       const InferenceOptions& options, Workers workers, Messages& messages);

}  // namespace adlda
