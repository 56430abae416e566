#pragma once

#include <exception>
#include <functional>

#include "io/spool.h"
#include "records/record.h"

namespace adlda {

/// Stores records for a second pass, since a pipe cannot be reread.
class RecordSpool final : public RecordReader {
 public:
  /// All are added before any is read.
  void add(const Record& record);
  /// `next` throws `error` after the last record, where the reader that was spooled threw it.
  void end_with(std::exception_ptr error) { error_ = std::move(error); }
  /// Visits each record's text, before any is read. Throws the error, if there is one.
  void for_each_text(const std::function<void(std::string_view)>& visit) const;
  bool next(Record& record) override;

 private:
  Spool spool_;
  std::size_t blocks_read_ = 0;
  Bytes block_;
  ByteReader rest_{std::string_view()};
  std::exception_ptr error_;
};

}  // namespace adlda
