#pragma once

#include "io/spool.h"
#include "records/record.h"

namespace adlda {

/// Stores records for a second pass.
class RecordSpool final : public RecordReader {
 public:
  /// All are added before any is read.
  void add(const Record& record);
  bool next(Record& record) override;

 private:
  Spool spool_;
  std::size_t blocks_read_ = 0;
  Bytes block_;
  ByteReader rest_{std::string_view()};
};

}  // namespace adlda
