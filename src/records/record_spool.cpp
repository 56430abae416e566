#include "records/record_spool.h"

#include <utility>

namespace adlda {

void RecordSpool::add(const Record& record) {
  record.write(last_block_);
  if (last_block_.size() < std::size_t{4} << 20) return;
  if (!file_) file_ = File::temporary();
  file_->write(last_block_);
  block_starts_.push_back(block_starts_.back() + last_block_.size());
  last_block_.clear();
}

bool RecordSpool::next(Record& record) {
  if (rest_.done()) {
    if (blocks_read_ + 1 < block_starts_.size()) {
      const std::uint64_t start = block_starts_[blocks_read_++];
      block_ = file_->read_at(start, block_starts_[blocks_read_] - start);
    } else {
      file_.reset();
      block_ = std::exchange(last_block_, {});
    }
    rest_ = ByteReader(block_);
  }
  if (rest_.done()) return false;
  record.read(rest_);
  return true;
}

}  // namespace adlda
