#include "records/block_reader.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/wire.h"
#include "records/file_records.h"
#include "records/formats/file_layout.h"

namespace adlda {
namespace {

constexpr std::size_t block_bytes = std::size_t{120} << 10;
constexpr std::size_t max_open_files = 16;
/// Files are used in order, so reading them side by side takes as much memory as several of them have.
constexpr std::size_t bytes_ahead_per_thread = std::size_t{16} << 20;
constexpr std::size_t max_bytes_ahead = std::size_t{1} << 30;

std::size_t weight_of(const RecordBlock& block) {
  return sizeof block + block.layout.size() + block.bytes.size();
}

}  // namespace

void RecordBlock::add(const Record& record) {
  record.write(bytes);
  ++summary.size;
  summary.has_labels |= !record.label.empty();
  if (!record.error.empty() && ++summary.num_unread == 1) summary.first_unread = record.error;
}

class BlockReader::OpenFile final : private Messages {
 public:
  OpenFile(const SourceFile& file, std::size_t number, bool cuts)
      : file_(file), number_(number), cuts_(cuts) {}

  bool may_read_ahead() const { return file_.may_read_ahead && !has_ended_; }
  bool has_ended() const { return has_ended_; }
  bool ready() const { return !reader_ || reader_->ready(); }
  bool has_block() const { return !blocks_.empty(); }
  std::size_t bytes_ahead() const { return bytes_ahead_; }

  RecordBlock take_block() {
    RecordBlock block = std::move(blocks_.front());
    blocks_.pop_front();
    bytes_ahead_ -= weight_of(block);
    return block;
  }

  void take_spare(std::vector<Bytes>& spare, std::size_t count) {
    for (; count > 0; --count, spare.pop_back()) spare_.push_back(std::move(spare.back()));
  }
  void return_spare(std::vector<Bytes>& spare) {
    std::ranges::move(std::exchange(spare_, {}), std::back_inserter(spare));
  }

  void read_block(std::size_t max_rows) {
    const std::size_t first_new = blocks_.size();
    RecordBlock& block = start_block();
    if (!spare_.empty()) {
      block.bytes = std::move(spare_.back());
      spare_.pop_back();
    }
    try {
      if (!reader_) reader_ = file_.open(*this);
      if (cuts_ && !cut_) cut_ = reader_->cutter(layout_);
      // The first blocks are small, so that even a short file is spread over all ranks.
      max_rows = std::min(max_rows, 8 + num_rows_ / 8);
      cut_ ? cut_rows(max_rows) : read_records(max_rows);
    } catch (const std::exception&) {
      blocks_.back().error = std::current_exception();
      blocks_.back().summary.ends_in_error = has_ended_ = true;
    }
    for (std::size_t at = first_new; at < blocks_.size(); ++at) bytes_ahead_ += weight_of(blocks_[at]);
    if (!has_ended_) return;
    cut_ = nullptr;
    reader_.reset();
  }

 private:
  void note(const std::string& text) override {
    blocks_.back().messages.emplace_back([text](Messages& messages) { messages.note(text); });
  }
  void warn(const std::string& text) override {
    blocks_.back().messages.emplace_back([text](Messages& messages) { messages.warn(text); });
  }

  RecordBlock& start_block() { return blocks_.emplace_back(RecordBlock{{number_}}); }

  /// Calls `add_row`, which returns false at the end of the file, until the last block is full.
  template <class AddRow>
  void fill_block(std::size_t max_rows, AddRow add_row) {
    RecordBlock& block = blocks_.back();
    if (num_rows_ > 0)
      block.bytes.reserve(std::min(block_bytes, 2 * max_rows * (num_bytes_ / num_rows_)) + 4096);
    do {
      const std::size_t before = block.bytes.size();
      has_ended_ = !add_row();
      num_bytes_ += block.bytes.size() - before;
      ++num_rows_;
    } while (!has_ended_ && &block == &blocks_.back() && block.summary.size < max_rows &&
             block.bytes.size() < block_bytes && reader_->ready());
  }

  void read_records(std::size_t max_rows) {
    fill_block(max_rows, [&] {
      record_.clear();
      if (!reader_->next(record_)) return false;
      blocks_.back().add(record_);
      return true;
    });
  }

  void cut_rows(std::size_t max_rows) {
    RecordBlock& block = blocks_.back();
    block.layout = encoded(layout_);
    try {
      fill_block(max_rows, [&] {
        const std::size_t start = block.bytes.size();
        if (!cut_(block.bytes)) return false;
        if (block.messages.empty()) {
          ++block.summary.size;
          return true;
        }
        // A row that has a message starts a block, so that it is not shown if an earlier row is bad.
        RecordBlock& next = start_block();
        next.summary.size = 1;
        next.layout = block.layout;
        next.bytes = block.bytes.substr(start);
        next.messages.swap(block.messages);
        block.bytes.resize(start);
        return true;
      });
    } catch (const BadRecord& bad) {
      if (!layout_.skips_bad_records) throw;
      block.bytes.shrink_to_fit();  // A file may have little else than such rows.
      record_.clear();
      record_.error = why_unread(bad);
      start_block().add(record_);
    }
  }

  const SourceFile& file_;
  std::size_t number_;
  bool cuts_;
  std::unique_ptr<RecordReader> reader_;
  CutRow cut_;
  FileLayout layout_;
  Record record_;
  std::deque<RecordBlock> blocks_;
  std::vector<Bytes> spare_;
  std::size_t bytes_ahead_ = 0;
  std::size_t num_rows_ = 0;  // This and the next count all that was read.
  std::size_t num_bytes_ = 0;
  bool has_ended_ = false;
};

BlockReader::BlockReader(std::vector<SourceFile> files, bool cuts, ThreadPool& threads)
    : files_(std::move(files)), cuts_(cuts), threads_(threads) {}
BlockReader::BlockReader(BlockReader&&) noexcept = default;
BlockReader::~BlockReader() = default;

void BlockReader::open_files() {
  for (; num_opened_ < files_.size() && open_.size() < std::min(threads_.size(), max_open_files);
       ++num_opened_)
    open_.push_back(std::make_unique<OpenFile>(files_[num_opened_], num_opened_, cuts_));
}

Chores BlockReader::reading_ahead(Limits limits) {
  if (threads_.size() == 1) return {};
  std::size_t bytes_ahead = 0;
  for (const auto& file : open_) {
    bytes_ahead += file->bytes_ahead();
    file->return_spare(spare_);
  }
  const bool has_room = bytes_ahead < std::min(max_bytes_ahead, threads_.size() * bytes_ahead_per_thread);
  std::vector<OpenFile*> files;
  for (const auto& file : open_) {
    if (file->may_read_ahead() && (file == open_.front() ? file->bytes_ahead() < limits.bytes : has_room))
      files.push_back(file.get());
  }
  // Each file gets an equal share, so that none keeps the others waiting.
  Chores chores;
  for (OpenFile* file : files) {
    const std::size_t share = 1 + limits.bytes / files.size();
    file->take_spare(spare_, spare_.size() / (files.size() - chores.size()));
    chores.emplace_back([file, limits, wanted = file->bytes_ahead() + share] {
      while (!file->has_ended() && file->bytes_ahead() < wanted) file->read_block(limits.block_rows);
    });
  }
  return chores;
}

void BlockReader::recycle(std::vector<RecordBlock> batch) {
  for (const auto& file : open_) file->return_spare(spare_);
  spare_.clear();  // What one batch has not needed, the next will not either.
  for (RecordBlock& block : batch) {
    const bool is_usual =
        block.bytes.capacity() > block_bytes / 8 && block.bytes.capacity() < 4 * block_bytes;
    if (is_usual) spare_.emplace_back(std::move(block.bytes)).clear();
  }
}

std::vector<RecordBlock> BlockReader::next_batch(Limits limits) {
  std::vector<RecordBlock> batch;
  for (std::size_t bytes = 0, rows = 0; bytes < limits.bytes && rows < limits.rows;) {
    open_files();
    if (open_.empty()) break;
    OpenFile& file = *open_.front();
    if (file.has_block()) {
      const RecordBlock& block = batch.emplace_back(file.take_block());
      if (block.error) break;
      bytes += weight_of(block);
      rows += block.summary.size;
    } else if (file.has_ended()) {
      file.return_spare(spare_);
      open_.erase(open_.begin());
    } else if (file.may_read_ahead() && threads_.size() > 1) {
      for_each_beside(reading_ahead(limits), threads_, 0, nullptr);
    } else if (batch.empty() || file.ready()) {
      file.take_spare(spare_, std::min<std::size_t>(1, spare_.size()));
      file.read_block(std::min(limits.block_rows, limits.rows - rows));
    } else {
      break;
    }
  }
  return batch;
}

}  // namespace adlda
