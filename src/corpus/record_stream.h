#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "base/parallel_map.h"
#include "base/shuffle.h"
#include "corpus/block_spool.h"
#include "corpus/record_view.h"
#include "corpus/source.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

/// Numbers documents from 0, in the order of their first records.
class DocumentNumbers {
 public:
  /// A record with an empty group is a document of its own: posts without an author are not by one author.
  std::uint64_t of(std::string_view group);
  std::uint64_t size() const { return size_; }

 private:
  Vocabulary groups_;
  std::vector<std::uint64_t> group_documents_;
  std::uint64_t size_ = 0;
};

/// A job's records, which only rank 0 reads, on all ranks in batches of bounded size. A bad record throws
/// only after all earlier ones were handed out. Each batch may throw StoppedOnRequest.
class RecordStream {
 public:
  /// Collective. Opens text that is to be tokenized by the `settings` of rank 0, such as a model's. The
  /// options may add stop words to them.
  static RecordStream open(const Input& input, const TextSettings& settings, Workers workers,
                           Messages& messages);
  /// Collective. `messages` is needed if the source has files or word lists.
  RecordStream(Source source, Workers workers, Messages* messages = nullptr);

  /// Its settings may change until the records are handed out.
  Source& source() { return source_; }
  const TextSettings& settings() const { return source_.settings; }
  const std::string& group_column() const { return source_.group_column; }
  bool grouped() const { return !source_.group_column.empty(); }
  std::vector<Tokenizer> make_tokenizers() const;

  /// Collective. Reads all records the first time, so that their texts can be looked at before they are
  /// handed out.
  const BlockSpool& spool();
  /// Collective. Throws at once if a bad record has ended the spooling.
  void throw_any_error() { parser_.throw_any_error(); }

  /// Collective. The next batch, as an inbox for each of this rank's shards. Nothing at the end.
  std::optional<std::vector<Inbox>> next_by_shard(std::size_t num_shards);
  /// Takes a record from such an inbox.
  RecordView read_dealt(ByteReader& in) const {
    return RecordView::read(in.varint(), in, source_.columns.get());
  }

  /// Collective. Calls `transform(record, the thread's tokenizer)` for each record, on any rank and thread,
  /// and `consume` with spans of the results in the records' order. Records are not pooled. `result_bytes` is
  /// about the size of a result, which limits that of a batch.
  template <class Transform, class Consume>
  void map(std::size_t result_bytes, Transform transform, Consume consume,
           Consumers consumers = Consumers::root) {
    parser_.limit_batches(results_per_batch(result_bytes, parser_.num_threads()));
    std::vector<Tokenizer> tokenizers = make_tokenizers();
    std::vector<RecordView> records;
    const auto transform_at = [&](std::size_t index, std::size_t worker) {
      try {
        return transform(records[index], tokenizers[worker]);
      } catch (const InputError& error) {
        throw error_in_document(records[index].name(), error);
      }
    };
    std::vector<RankResults<std::invoke_result_t<Transform, const RecordView&, Tokenizer&>>> waiting;
    const auto consume_waiting = [&] { consume_in_order(std::exchange(waiting, {}), consume); };
    // The reader of a pipe's results may wait for them before it writes more.
    const bool may_wait = consumers == Consumers::root_meanwhile && (spool_ || parser_.reads_only_files());
    while (const std::optional<BlockBatch> batch = next_batch(/*reads_ahead=*/false)) {
      list_records(*batch, records);
      Chores chores = parser_.reading_ahead();
      if (!waiting.empty()) chores.emplace_back(consume_waiting);
      waiting = map_batch(workers_, records.size(), transform_at, consumers, chores);
      if (!may_wait) run_on_all_ranks(workers_.ranks, consume_waiting);
    }
    run_on_all_ranks(workers_.ranks, consume_waiting);
    finish();
  }

  /// Collective. Calls `visit` with this rank's records of each batch.
  void for_each_batch(std::size_t result_bytes,
                      const std::function<void(std::span<const RecordView>)>& visit);

  /// Called on rank 0 with each record in order, numbered as if there were no groups. Once it has returned
  /// false, it is spared the batches in which no record has a label.
  std::function<bool(const RecordView&)> on_record;

  /// The documents so far. Only on rank 0.
  std::uint64_t num_documents() const {
    return numbers_.size() > 0 ? numbers_.size() : parser_.num_records();
  }

 private:
  std::optional<BlockBatch> next_batch(bool reads_ahead);
  void list_records(const BlockBatch& batch, std::vector<RecordView>& records) const;
  void show_on_root(const BlockBatch& batch);
  std::vector<std::uint64_t> documents_of_groups(const BlockBatch& batch);
  void finish();

  Workers workers_;
  Source source_;
  Messages* messages_;
  BlockParser parser_;
  std::unique_ptr<BlockSpool> spool_;
  DocumentNumbers numbers_;  // If records are pooled.
  bool wants_unlabelled_ = true;
};

}  // namespace adlda
