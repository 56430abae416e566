#pragma once

#include "corpus/record_stream.h"
#include "records/record_spool.h"
#include "trends/history.h"

namespace adlda {

/// The start of a post, as it is shown: without private data. A row of counts gives its words.
std::string quotation_of(const RecordView& record);

/// Makes a history in one pass over dated posts, which may come from a pipe.
class TrendBuilder {
 public:
  /// `model` must outlive this. Posts without an id are numbered after `records_before`.
  TrendBuilder(const TopicModel& model, const Options& options, std::uint64_t records_before = 0)
      : model_(model),
        history_(model, options[opt::period], options[opt::time_zone]),
        records_before_(records_before) {}

  /// Thread-safe, on any rank. `record` has a time, and `terms` are its known words. Appends to `note`.
  void see(const RecordView& record, std::span<const Term> terms, std::span<const double> shares,
           Bytes& note);
  /// On rank 0, with each note in the records' order.
  void keep(std::string_view note);
  /// Collective. The history is whole on rank 0.
  History finish(std::uint64_t records, Communicator& ranks);

 private:
  const TopicModel& model_;
  History history_;
  std::uint64_t records_before_;
  std::map<LocalTime, CountedDay> days_;
  /// The notes, divided by cell, so that only a part is in memory at a time.
  std::vector<RecordSpool> spools_ = std::vector<RecordSpool>(32);
};

}  // namespace adlda
