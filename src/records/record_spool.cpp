#include "records/record_spool.h"

namespace adlda {

void RecordSpool::add(const Record& record) {
  spool_.add([&](Bytes& out) { record.write(out); });
}

bool RecordSpool::next(Record& record) {
  if (rest_.done() && blocks_read_ < spool_.num_blocks()) {
    block_ = spool_.block(blocks_read_++);
    rest_ = ByteReader(block_);
    if (blocks_read_ == spool_.num_blocks()) spool_ = Spool();  // This frees the file at once.
  }
  if (rest_.done()) return false;
  record.read(rest_);
  return true;
}

}  // namespace adlda
