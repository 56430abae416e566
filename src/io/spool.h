#pragma once

#include <optional>
#include <vector>

#include "base/bytes.h"
#include "io/file.h"

namespace adlda {

/// Entries that wait for a later pass, in blocks. Full blocks go to a temporary file, so memory stays
/// bounded. All entries are added before any is read.
class Spool {
 public:
  /// Calls `append(bytes)` to add one entry.
  template <class Append>
  void add(Append append) {
    append(last_block_);
    // A small corpus needs no file. After that, blocks that fit in the cache are quicker.
    if (last_block_.size() >= (file_ ? std::size_t{256} << 10 : std::size_t{4} << 20)) write_last_block();
  }

  /// Calls `read(reader)` for each entry, which must take that entry from the reader.
  template <class Read>
  void for_each(Read read) const {
    for (std::size_t index = 0; index < num_blocks(); ++index) {
      const Bytes bytes = block(index);
      for (ByteReader in(bytes); !in.done();) read(in);
    }
  }

  std::size_t num_blocks() const { return block_starts_.size(); }
  /// Whole entries. Only the last block can be empty.
  Bytes block(std::size_t index) const {
    if (index + 1 == num_blocks()) return last_block_;
    return file_->read_at(block_starts_[index], block_starts_[index + 1] - block_starts_[index]);
  }

 private:
  void write_last_block() {
    if (!file_) file_ = File::temporary();
    file_->write(last_block_);
    block_starts_.push_back(block_starts_.back() + last_block_.size());
    last_block_.clear();
  }

  std::optional<File> file_;
  std::vector<std::uint64_t> block_starts_{0};
  Bytes last_block_;
};

}  // namespace adlda
