#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "base/thread_pool.h"
#include "records/record.h"

namespace adlda {

/// What all ranks learn about a block of records.
struct BlockSummary {
  std::uint64_t file = 0;  // Its number.
  std::uint64_t size = 0;
  std::uint64_t num_unread = 0;
  std::string first_unread{};  // Its error.
  bool has_labels = false;
  bool ends_in_error = false;
  bool has_bad_row = false;       // Whether that error is the parser's, and not that of the file's reader.
  bool lacked_day_order = false;  // Whether its rows were parsed before any date had shown that order.
  std::optional<bool> is_day_first{};

  friend auto fields_of(BlockSummary& summary) {
    auto& [a, b, c, d, e, f, g, h, i] = summary;
    return std::tie(a, b, c, d, e, f, g, h, i);
  }
};

/// Consecutive records of one file, or the rows that they are still to be parsed from.
struct RecordBlock {
  BlockSummary summary;
  Bytes layout{};  // An encoded FileLayout if `bytes` are cut rows.
  Bytes bytes{};
  std::exception_ptr error{};  // What follows the records.
  std::vector<std::function<void(Messages&)>> messages{};

  void add(const Record& record);
};

struct SourceFile {
  std::function<std::unique_ptr<RecordReader>(Messages&)> open;
  bool may_block = true;        // As a pipe or a program's own records may.
  bool may_read_ahead = false;  // Not if it may block, or is so small that waking a thread costs more.
};

/// Reads files into blocks, on rank 0. With several threads it reads some files side by side, ahead of their
/// turn. No error is thrown: it comes in order, as the end of a block.
class BlockReader {
 public:
  struct Limits {
    std::size_t bytes;  // Of a batch.
    std::size_t rows;
    std::size_t block_rows;
  };

  /// It leaves the parsing to others only if `cuts`.
  BlockReader(std::vector<SourceFile> files, bool cuts, ThreadPool& threads);
  BlockReader(BlockReader&&) noexcept;
  ~BlockReader();

  /// Empty at the end. A batch ends early if a pipe has no data ready.
  std::vector<RecordBlock> next_batch(Limits limits);
  /// The reading of about one more batch. They are valid until the next call.
  Chores reading_ahead(Limits limits);
  /// Takes back the memory of a batch, since fresh pages would cost the reading thread more than the cutting.
  void recycle(std::vector<RecordBlock> batch);

 private:
  class OpenFile;
  void open_files();

  std::vector<SourceFile> files_;
  bool cuts_;
  ThreadPool& threads_;
  std::vector<Bytes> spare_;
  std::size_t num_opened_ = 0;
  std::vector<std::unique_ptr<OpenFile>> open_;  // The first is the one whose turn it is.
};

}  // namespace adlda
