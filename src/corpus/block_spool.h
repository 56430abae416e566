#pragma once

#include "corpus/parsed_blocks.h"
#include "io/file.h"

namespace adlda {

/// What is known of a spooled record's text without reading it again.
struct SpooledText {
  std::uint64_t hash;
  std::uint32_t offset;  // In its block.
  std::uint32_t size;
  bool is_ascii;
  bool has_sentence;
};

/// Keeps the blocks that a rank has parsed for a second pass, since a pipe cannot be read again, and neither
/// should the network carry them twice. Past a few megabytes, each thread writes a temporary file of its own.
class BlockSpool {
 public:
  explicit BlockSpool(ThreadPool& threads) : threads_(threads), files_(threads.size()) {}

  /// All batches are added before anything is read.
  void add(BlockBatch batch);
  /// The batches as they were added, and then nothing. It frees them.
  std::optional<BlockBatch> take();

  std::size_t num_blocks() const { return blocks_.size(); }
  /// The number of the block's first record among those of all ranks.
  std::uint64_t first_record(std::size_t block) const { return blocks_[block].first; }
  /// One for each record.
  std::vector<SpooledText> texts(std::size_t block) const;
  std::string text(std::size_t block, std::size_t offset, std::size_t size) const;

 private:
  struct Block {
    std::uint64_t first = 0;
    std::uint64_t size = 0;
    std::size_t record_bytes = 0;
    Bytes records{};
    Bytes texts{};               // Their SpooledTexts.
    const File* file = nullptr;  // If so, it has both, one after the other.
    std::uint64_t offset = 0;
  };
  struct Batch {
    std::size_t end;  // Of its blocks.
    bool has_labels;
  };

  ThreadPool& threads_;
  std::vector<std::optional<File>> files_;  // By thread.
  std::vector<Block> blocks_;
  std::vector<Batch> batches_;
  std::size_t num_taken_ = 0;
  std::size_t num_bytes_ = 0;
};

}  // namespace adlda
