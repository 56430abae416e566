#pragma once

#include <functional>
#include <memory>

#include "base/communicator.h"
#include "corpus/source.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

/// A record as a rank receives it.
struct RecordView {
  std::uint64_t document;  // From 0. Records that are pooled have the same.
  std::string_view id;
  std::string_view group;
  std::string_view text;
  std::string_view counted;
  std::string_view time_bytes{};
  std::string_view error{};

  std::optional<LocalTime> time() const {
    return time_bytes.empty() ? std::nullopt : std::optional(load_fixed<LocalTime>(time_bytes.data()));
  }

  /// What results call the document: its group, else its id, else its number from 1.
  std::string name() const {
    return !group.empty() ? std::string(group) : !id.empty() ? std::string(id) : std::to_string(document + 1);
  }

  /// Calls `visit(word, count)` for each word that is no stop word.
  template <class Visit>
  void for_each_word(Tokenizer& tokenizer, Visit visit) const {
    if (!text.empty()) {
      for (const std::string_view token : tokenizer.tokens(text)) visit(token, 1.0);
    }
    for (ByteReader in(counted); !in.done();) {
      const std::string_view word = in.string();
      const double count = in.amount();
      if (!tokenizer.is_stop_word(word)) visit(word, count);
    }
  }
};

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

/// Records on their way from rank 0, which alone reads them, to all ranks, a bounded batch at a time.
class RecordStream {
 public:
  /// Collective. Rank 0 opens the files, and all ranks get the settings. Where words are to be learned,
  /// the whole input is read for that first.
  RecordStream(const ReadOptions& read, const TextOptions& text, const TextSettings* inherited,
               Workers workers, Messages& messages);
  /// For records that come from no file of a known format. `reader` matters only on rank 0.
  RecordStream(std::unique_ptr<RecordReader> reader, TextSettings settings, Workers workers,
               std::string group_column = {});

  const TextSettings& settings() const { return settings_; }
  const std::string& group_column() const { return group_column_; }
  bool grouped() const { return !group_column_.empty(); }
  /// A tokenizer for each thread.
  std::vector<Tokenizer> make_tokenizers() const;

  /// Collective. Gives this rank its records of the next batch, valid until the next call: those of the
  /// documents d with `rank_of(d)` equal to its rank. False at the end. A batch ends early where a pipe runs
  /// dry. A bad record is thrown only after all before it have been given. Throws StoppedOnRequest.
  bool next_batch(const std::function<std::size_t(std::uint64_t)>& rank_of, std::vector<RecordView>& records);

  /// Collective. Sends each record through `transform`, on any rank and thread, and hands the results to
  /// `consume` on rank 0 in the records' order, a batch at a time. Records are not pooled. If one fails, the
  /// results of those before it are consumed first.
  using Transform = std::function<void(const RecordView&, std::size_t worker, Bytes& result)>;
  using Consume = std::function<void(std::span<const std::string_view> results)>;
  enum class Consumers { root, all_ranks };
  void map(std::size_t result_bytes, const Transform& transform, const Consume& consume,
           Consumers consumers = Consumers::root);

  /// The documents so far. Only on rank 0.
  std::uint64_t num_documents() const { return numbers_.size(); }

 private:
  bool read_batch(const std::function<std::size_t(std::uint64_t)>& rank_of, std::vector<Bytes>& parts);
  void warn_of_unused_lists();

  Workers workers_;
  Communicator& ranks_;
  std::unique_ptr<RecordReader> reader_;
  TextSettings settings_;
  std::unique_ptr<ListWatch> watch_ = std::make_unique<ListWatch>();
  std::unique_ptr<KnownBreaks> known_breaks_ = std::make_unique<KnownBreaks>();
  Messages* messages_ = nullptr;
  std::string group_column_;
  std::size_t max_batch_records_ = 1 << 16;
  DocumentNumbers numbers_;
  bool ended_ = false;
  std::exception_ptr deferred_;  // Met after the last batch's records.
  Bytes batch_;
};

}  // namespace adlda
