#include "corpus/parsed_blocks.h"

#include <algorithm>

#include "base/shuffle.h"
#include "base/strings.h"
#include "base/wire.h"
#include "records/file_records.h"
#include "records/formats/file_layout.h"

namespace adlda {
namespace {

constexpr std::size_t batch_bytes_per_thread = std::size_t{512} << 10;
constexpr std::size_t min_batch_bytes = std::size_t{2} << 20;
constexpr std::size_t max_batch_bytes = std::size_t{32} << 20;
/// The first batch is small, since rank 0 may have to see all of its records.
constexpr std::size_t first_batch_bytes = std::size_t{3} << 20;
constexpr std::size_t max_block_rows = 1024;

/// The first block of each rank, and the end of the last one's.
std::vector<std::size_t> equal_runs(std::span<const RecordBlock> batch, std::size_t num_ranks) {
  const auto work_of = [](const RecordBlock& block) {
    return 1 + block.bytes.size() + 16 * block.summary.size;
  };
  std::size_t total = 0;
  for (const RecordBlock& block : batch) total += work_of(block);
  std::vector<std::size_t> starts;
  for (std::size_t index = 0, before = 0; index < batch.size(); before += work_of(batch[index++]))
    starts.resize(1 + before * num_ranks / total, index);
  starts.resize(num_ranks + 1, batch.size());
  return starts;
}

}  // namespace

BlockParser::BlockParser(std::vector<SourceFile> files, std::shared_ptr<const Input> input, Workers workers,
                         Messages* messages)
    : workers_(workers),
      num_threads_(static_cast<std::size_t>(
          sum_over(workers.ranks, static_cast<std::int64_t>(workers.threads.size())))),
      reads_only_files_(!any_rank(
          workers.ranks, workers.ranks.is_root() && std::ranges::any_of(files, &SourceFile::may_block))),
      reader_(workers.ranks.is_root() ? std::move(files) : std::vector<SourceFile>(), num_threads_ > 1,
              workers.threads),
      limits_{std::clamp(num_threads_ * batch_bytes_per_thread, min_batch_bytes, max_batch_bytes), SIZE_MAX,
              max_block_rows},
      input_(std::move(input)),
      messages_(messages) {}

void BlockParser::limit_batches(std::size_t records) {
  constexpr std::size_t blocks_per_thread = 2;
  limits_.rows = records;
  limits_.block_rows =
      std::clamp<std::size_t>(records / (blocks_per_thread * num_threads_), 1, max_block_rows);
}

std::vector<BlockParser::Dealt> BlockParser::deal(const std::vector<RecordBlock>& batch) {
  Communicator& ranks = workers_.ranks;
  const std::vector<std::size_t> starts = equal_runs(batch, ranks.size());
  parts_.resize(ranks.size());
  for (Bytes& part : parts_) part.clear();
  workers_.threads.for_each(ranks.is_root() ? ranks.size() - 1 : 0, [&](std::size_t other, std::size_t) {
    Bytes& part = parts_[other + 1];
    for (std::size_t index = starts[other + 1]; index < starts[other + 2]; ++index) {
      encode(part, batch[index].summary);
      put_string(part, batch[index].layout);
      put_string(part, batch[index].bytes);
    }
  });
  std::vector<Dealt> dealt;
  for (ByteReader in(scatter(ranks, parts_)); !in.done();)
    dealt.push_back({decode<BlockSummary>(in), in.string(), in.string()});
  for (const RecordBlock& block : std::span(batch).first(starts[1]))
    dealt.push_back({block.summary, block.layout, block.bytes});
  return dealt;
}

RecordBlock BlockParser::parse(const Dealt& dealt) const {
  if (dealt.layout.empty()) return {.summary = dealt.summary, .bytes = Bytes(dealt.bytes)};
  auto layout = decoded_as<FileLayout>(dealt.layout);
  if (const auto known = day_orders_.find(dealt.summary.file); known != day_orders_.end())
    layout.is_day_first = known->second;
  RecordBlock block{{.file = dealt.summary.file,
                     .ends_in_error = dealt.summary.ends_in_error,
                     .lacked_day_order = !layout.is_day_first.has_value()}};
  block.bytes.reserve(dealt.bytes.size() + Record::fields.size() * dealt.summary.size);
  const std::unique_ptr<RecordReader> reader = open_rows(layout, dealt.bytes, *input_);
  try {
    for (Record record; reader->next(record); record.clear()) block.add(record);
  } catch (const InputError&) {
    block.error = std::current_exception();
    block.summary.ends_in_error = block.summary.has_bad_row = true;
  }
  reader->cutter(layout);
  block.summary.is_day_first = layout.is_day_first;
  return block;
}

std::pair<std::vector<BlockSummary>, std::size_t> BlockParser::summaries_of(
    std::span<const RecordBlock> own) {
  Bytes message;
  for (const RecordBlock& block : own) encode(message, block.summary);
  std::vector<BlockSummary> all;
  std::size_t first_own = 0;
  for (std::size_t rank = 0; const Bytes& part : workers_.ranks.all_gather(std::move(message))) {
    if (rank++ == workers_.ranks.rank()) first_own = all.size();
    for (ByteReader in(part); !in.done();) all.push_back(decode<BlockSummary>(in));
  }
  return {std::move(all), first_own};
}

/// The first date that shows whether days or months come first decides for the rest of its file. That is the
/// only way in which a block depends on earlier ones, so those that could not know it are parsed again.
/// Returns whether any rank has done so.
bool BlockParser::keep_day_orders(std::span<const BlockSummary> all, std::size_t first_own,
                                  std::span<const Dealt> dealt, std::span<RecordBlock> own) {
  bool has_stale = false;
  std::vector<std::size_t> own_stale;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (!all[index].lacked_day_order) continue;
    if (day_orders_.contains(all[index].file)) {
      has_stale = true;
      if (index >= first_own && index < first_own + own.size()) own_stale.push_back(index - first_own);
    } else if (all[index].is_day_first) {
      day_orders_[all[index].file] = *all[index].is_day_first;
    }
  }
  if (!has_stale) return false;
  for_each_on_all_ranks(workers_, own_stale.size(), [&](std::size_t at, std::size_t) {
    own[own_stale[at]] = parse(dealt[own_stale[at]]);
  });
  return true;
}

std::optional<BlockBatch> BlockParser::next(bool reads_ahead) {
  if (has_failed_) return std::nullopt;
  stop_if_requested(workers_, "while reading");
  std::vector<RecordBlock> batch;
  run_on_root(workers_.ranks, [&] {
    BlockReader::Limits limits = limits_;
    if (num_records_ == 0) limits.bytes = std::min(limits.bytes, first_batch_bytes);
    batch = reader_.next_batch(limits);
  });
  if (!any_rank(workers_.ranks, !batch.empty())) {
    warn_of_unread();
    parts_.clear();
    return std::nullopt;
  }

  const std::vector<Dealt> dealt = deal(batch);
  std::vector<RecordBlock> own(dealt.size());
  run_on_all_ranks(workers_.ranks, [&] {
    for_each_beside(reads_ahead ? reading_ahead() : Chores(), workers_.threads, own.size(),
                    [&](std::size_t index, std::size_t) {
                      const bool is_at_hand = index < batch.size() && dealt[index].layout.empty();
                      own[index] = is_at_hand ? RecordBlock{.summary = dealt[index].summary,
                                                            .bytes = std::move(batch[index].bytes)}
                                              : parse(dealt[index]);
                    });
  });
  auto [all, first_own] = summaries_of(own);
  if (keep_day_orders(all, first_own, dealt, own)) all = summaries_of(own).first;

  BlockBatch parsed;
  for (std::size_t index = 0; index < all.size() && !has_failed_; ++index) {
    const BlockSummary& summary = all[index];
    if (index < batch.size()) {
      for (const auto& tell : batch[index].messages) tell(*messages_);
      if (!summary.has_bad_row) error_ = batch[index].error;
    }
    if (index >= first_own && index < first_own + own.size()) {
      parsed.blocks.push_back({num_records_, summary.size, std::move(own[index - first_own].bytes)});
      if (summary.has_bad_row) error_ = own[index - first_own].error;
    }
    parsed.has_labels |= summary.has_labels;
    num_records_ += summary.size;
    if (num_unread_ == 0) first_unread_ = summary.first_unread;
    num_unread_ += summary.num_unread;
    has_failed_ = summary.ends_in_error;
  }
  reader_.recycle(std::move(batch));
  return parsed;
}

void BlockParser::warn_of_unread() const {
  if (num_unread_ == 0 || !workers_.ranks.is_root()) return;
  messages_->warn(fmt::format("{} could not be read, and {} empty; the first is {}",
                              counted(num_unread_, "record"), num_unread_ == 1 ? "is" : "are",
                              first_unread_));
}

void BlockParser::throw_any_error() {
  if (!has_failed_) return;
  run_on_all_ranks(workers_.ranks, [&] {
    if (error_) std::rethrow_exception(error_);
  });
}

}  // namespace adlda
