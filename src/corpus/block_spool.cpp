#include "corpus/block_spool.h"

#include <algorithm>

#include "base/hash.h"
#include "corpus/record_view.h"
#include "text/non_words.h"

namespace adlda {
namespace {

constexpr std::size_t spooled_in_memory_per_thread = std::size_t{4} << 20;

Bytes spooled_texts_of(const Bytes& records) {
  Bytes texts;
  for (ByteReader in(records); !in.done();) {
    const std::string_view text = RecordView::read(0, in, nullptr).text;
    put_fixed(texts, SpooledText{hash_bytes(text), static_cast<std::uint32_t>(text.data() - records.data()),
                                 static_cast<std::uint32_t>(text.size()),
                                 std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; }),
                                 has_sentence(text)});
  }
  return texts;
}

}  // namespace

void BlockSpool::add(BlockBatch batch) {
  const std::size_t before = blocks_.size();
  for (const ParsedBlock& block : batch.blocks) {
    blocks_.push_back({block.first, block.size, block.records.size()});
    num_bytes_ += block.records.size() + block.size * sizeof(SpooledText);
  }
  batches_.push_back({blocks_.size(), batch.has_labels});
  const bool fits_in_memory = num_bytes_ <= spooled_in_memory_per_thread * threads_.size();
  threads_.for_each(batch.blocks.size(), [&](std::size_t index, std::size_t worker) {
    Block& block = blocks_[before + index];
    Bytes records = std::move(batch.blocks[index].records);
    Bytes texts = spooled_texts_of(records);
    if (fits_in_memory) {
      block.records = std::move(records);
      block.texts = std::move(texts);
      return;
    }
    std::optional<File>& file = files_[worker];
    if (!file) file = File::temporary();
    block.file = &*file;
    block.offset = file->size();
    file->write(records);
    file->write(texts);
  });
}

std::optional<BlockBatch> BlockSpool::take() {
  if (num_taken_ == batches_.size()) {
    // The system takes a while to drop a large file.
    threads_.for_each(num_bytes_ > spooled_in_memory_per_thread ? files_.size() : 0,
                      [&](std::size_t worker, std::size_t) { files_[worker].reset(); });
    return std::nullopt;
  }
  const std::size_t start = num_taken_ == 0 ? 0 : batches_[num_taken_ - 1].end;
  const Batch taken = batches_[num_taken_++];
  BlockBatch batch{std::vector<ParsedBlock>(taken.end - start), taken.has_labels};
  threads_.for_each(batch.blocks.size(), [&](std::size_t index, std::size_t) {
    Block block = std::move(blocks_[start + index]);
    batch.blocks[index] = {block.first, block.size,
                           block.file != nullptr ? block.file->read_at(block.offset, block.record_bytes)
                                                 : std::move(block.records)};
  });
  return batch;
}

std::vector<SpooledText> BlockSpool::texts(std::size_t block) const {
  const Block& found = blocks_[block];
  std::vector<SpooledText> texts(found.size);
  const std::size_t bytes = texts.size() * sizeof(SpooledText);
  (found.file != nullptr ? found.file->read_at(found.offset + found.record_bytes, bytes) : found.texts)
      .copy(reinterpret_cast<char*>(texts.data()), bytes);
  return texts;
}

std::string BlockSpool::text(std::size_t block, std::size_t offset, std::size_t size) const {
  const Block& found = blocks_[block];
  return found.file != nullptr ? found.file->read_at(found.offset + offset, size)
                               : found.records.substr(offset, size);
}

}  // namespace adlda
