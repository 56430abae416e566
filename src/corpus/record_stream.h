#pragma once

#include <functional>
#include <memory>

#include "base/parallel_map.h"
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

/// Distributes records from rank 0, which alone reads them, to all ranks in batches of bounded size.
class RecordStream {
 public:
  /// Collective. Opens text that is to be tokenized by the `settings` of rank 0, such as a model's. The
  /// options may add stop words to them.
  static RecordStream open(const Input& input, const TextSettings& settings, Workers workers,
                           Messages& messages);
  /// `messages` is needed if the source has word lists, to warn of those that match nothing.
  RecordStream(Source source, Workers workers, Messages* messages = nullptr)
      : workers_(workers), ranks_(workers.ranks), source_(std::move(source)), messages_(messages) {}

  const TextSettings& settings() const { return source_.settings; }
  const std::string& group_column() const { return source_.group_column; }
  bool grouped() const { return !source_.group_column.empty(); }
  const std::shared_ptr<const std::vector<std::string>>& columns() const { return source_.columns; }
  std::vector<Tokenizer> make_tokenizers() const;

  /// Collective. Sets `records` to those of the next batch whose document d has `rank_of(d)` equal to this
  /// rank; they are valid until the next call. False at the end. A batch ends early if a pipe has no data
  /// ready. A bad record throws only after all earlier ones were returned. May throw StoppedOnRequest.
  bool next_batch(const std::function<std::size_t(std::uint64_t)>& rank_of, std::vector<RecordView>& records);

  /// Collective. Calls `transform(record, the thread's tokenizer)` for each record, on any rank and thread,
  /// and `consume` with a span of the results in the records' order, a batch at a time. Records are not
  /// pooled. If one fails, the results of those before it are consumed first. `result_bytes` is about the
  /// size of a result, which limits that of a batch.
  template <class Transform, class Consume>
  void map(std::size_t result_bytes, Transform transform, Consume consume,
           Consumers consumers = Consumers::root) {
    std::vector<Tokenizer> tokenizers = make_tokenizers();
    is_mapping_ = true;
    max_batch_records_ = results_per_batch(result_bytes);
    std::vector<RecordView> records;
    const auto transform_at = [&](std::size_t index, std::size_t worker) {
      try {
        return transform(records[index], tokenizers[worker]);
      } catch (const InputError& error) {
        throw error_in_document(records[index].name(), error);
      }
    };
    const auto rank_of = [&](std::uint64_t document) { return document % ranks_.size(); };
    for (std::uint64_t done = 0; next_batch(rank_of, records);)
      done += map_batch(workers_, records.size(), rank_of(done), transform_at, consume, consumers);
  }

  /// Called on rank 0 with each record as it is read.
  std::function<void(const Record&)> on_record;

  /// The documents so far. Only on rank 0.
  std::uint64_t num_documents() const { return numbers_.size(); }

 private:
  bool read_batch(const std::function<std::size_t(std::uint64_t)>& rank_of);
  void warn_of_unused_lists();

  Workers workers_;
  Communicator& ranks_;
  Source source_;
  Messages* messages_;
  std::size_t max_batch_records_ = 1 << 16;
  DocumentNumbers numbers_;
  bool is_mapping_ = false;  // Each record is then a document of its own.
  bool ended_ = false;
  std::exception_ptr deferred_;  // A read error, thrown at the next batch.
  std::vector<Bytes> parts_;     // A batch by rank. All batches share this memory.
};

}  // namespace adlda
