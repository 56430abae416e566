#pragma once

#include <map>

#include "base/communicator.h"
#include "records/block_reader.h"
#include "records/input.h"

namespace adlda {

/// Consecutive records, as `Record::write` has put them.
struct ParsedBlock {
  std::uint64_t first = 0;  // The number of its first record, from 0.
  std::uint64_t size = 0;
  Bytes records{};
};

/// One rank's run of a batch of blocks. The runs follow each other in the order of the ranks.
struct BlockBatch {
  std::vector<ParsedBlock> blocks;
  bool has_labels = false;  // On any rank.
};

/// Deals out the blocks that rank 0 cuts from the files, and parses them on all threads of all ranks.
class BlockParser {
 public:
  /// `input` and `messages` may be null if the files need none.
  BlockParser(std::vector<SourceFile> files, std::shared_ptr<const Input> input, Workers workers,
              Messages* messages);

  /// No later batch has many more records than this.
  void limit_batches(std::size_t records);
  std::size_t num_threads() const { return num_threads_; }  // Of all ranks.
  bool reads_only_files() const { return reads_only_files_; }

  /// Collective. Nothing at the end, which an error also is. The next batch is read beside the parsing of
  /// this one, unless the caller will do the chores of `reading_ahead` beside its own work.
  std::optional<BlockBatch> next(bool reads_ahead);
  Chores reading_ahead() { return reader_.reading_ahead(limits_); }

  /// Collective. Throws the error that has ended the records, if one has.
  void throw_any_error();
  std::uint64_t num_records() const { return num_records_; }

 private:
  /// A block whose bytes are in a message, or in rank 0's batch.
  struct Dealt {
    BlockSummary summary;
    std::string_view layout;
    std::string_view bytes;
  };

  std::vector<Dealt> deal(const std::vector<RecordBlock>& batch);
  RecordBlock parse(const Dealt& dealt) const;
  /// Collective. Those of all ranks' blocks in order, and the place of this rank's first among them.
  std::pair<std::vector<BlockSummary>, std::size_t> summaries_of(std::span<const RecordBlock> own);
  bool keep_day_orders(std::span<const BlockSummary> all, std::size_t first_own, std::span<const Dealt> dealt,
                       std::span<RecordBlock> own);
  void warn_of_unread() const;

  Workers workers_;
  std::size_t num_threads_;
  bool reads_only_files_;
  BlockReader reader_;
  BlockReader::Limits limits_;
  std::shared_ptr<const Input> input_;
  Messages* messages_;
  std::vector<Bytes> parts_;                  // A batch by rank. All batches share this memory.
  std::map<std::uint64_t, bool> day_orders_;  // By file.
  std::uint64_t num_records_ = 0;
  std::uint64_t num_unread_ = 0;
  std::string first_unread_;
  bool has_failed_ = false;
  std::exception_ptr error_;  // On the rank that met it.
};

}  // namespace adlda
