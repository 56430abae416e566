#include "records/record_spool.h"

#include <utility>

namespace adlda {

void RecordSpool::add(const Record& record) {
  record.write(last_block_);
  // A small corpus needs no file. After that, blocks that fit in the cache are quicker.
  if (last_block_.size() < (file_ ? std::size_t{256} << 10 : std::size_t{4} << 20)) return;
  if (!file_) file_ = File::temporary();
  file_->write(last_block_);
  block_starts_.push_back(block_starts_.back() + last_block_.size());
  last_block_.clear();
}

void RecordSpool::for_each_text(const std::function<void(std::string_view)>& visit) const {
  if (error_) std::rethrow_exception(error_);
  Record record;
  const auto visit_all = [&](const Bytes& block) {
    for (ByteReader in(block); !in.done(); visit(record.text)) record.read(in);
  };
  for (std::size_t block = 0; block + 1 < block_starts_.size(); ++block)
    visit_all(file_->read_at(block_starts_[block], block_starts_[block + 1] - block_starts_[block]));
  visit_all(last_block_);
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
  if (rest_.done() && error_) std::rethrow_exception(error_);
  if (rest_.done()) return false;
  record.read(rest_);
  return true;
}

}  // namespace adlda
