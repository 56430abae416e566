#pragma once

#include "corpus/record_stream.h"
#include "trends/events.h"
#include "trends/trend_builder.h"

namespace adlda {

/// The history in the result of trends that `option` names, if it names one, carried over to `model`.
std::optional<History> earlier_history(const TopicModel& model, const Input& input,
                                       const Option<std::string>& option);

/// `input` with its times read on the wall clock, which periods go by.
Input on_local_clock(Input input);

/// Counts a record that has a time. If it has no id, it is numbered after `records_before`.
CountedPost count_record(TrendBuilder& builder, const RecordView& record, std::vector<Term> terms,
                         const TopicMix& mix, std::uint64_t records_before = 0);

/// Collective. Each topic's share over time, and the events, on rank 0.
std::optional<Trends> follow_topics(const TopicModel& model, const Input& input, Workers workers,
                                    Messages& messages);

}  // namespace adlda
