#include "corpus/record_stream.h"

#include <fmt/format.h>

#include "base/aligned.h"

namespace adlda {

RecordStream::RecordStream(const ReadOptions& read, const TextOptions& text, const TextSettings* inherited,
                           Workers workers, Messages& messages)
    : workers_(workers), ranks_(workers.ranks) {
  Bytes message;
  on_root(ranks_, [&] {
    auto source = std::make_unique<Source>(read, text, inherited, messages);
    put_sections(message, source->settings().sections());
    source->settings().write(message);
    put_string(message, source->group_column());
    reader_ = std::move(source);
  });
  ranks_.broadcast(message);
  ByteReader in(message);
  const Sections sections = read_sections(in);
  settings_ = TextSettings::read(in, sections);
  group_column_ = in.string();
}

RecordStream::RecordStream(std::unique_ptr<RecordReader> reader, TextSettings settings, Workers workers)
    : workers_(workers), ranks_(workers.ranks), reader_(std::move(reader)), settings_(std::move(settings)) {}

std::vector<Tokenizer> RecordStream::make_tokenizers() const {
  std::vector<Tokenizer> tokenizers;
  while (tokenizers.size() < workers_.threads.size()) tokenizers.emplace_back(settings_.tokenizer);
  return tokenizers;
}

/// A record with an empty group is a document of its own: posts without an author are not by one author.
std::uint64_t RecordStream::document_of(const Record& record) {
  if (!grouped() || record.group.empty()) return num_documents_++;
  const std::size_t group = to_index(groups_.add(record.group));
  if (group == group_documents_.size()) group_documents_.push_back(num_documents_++);
  return group_documents_[group];
}

bool RecordStream::read_batch(const std::function<std::size_t(std::uint64_t)>& rank_of,
                              std::vector<Bytes>& parts) {
  if (deferred_) std::rethrow_exception(deferred_);
  const std::size_t max_bytes = std::min<std::size_t>(ranks_.size(), 16) << 21;
  Record record;
  std::size_t count = 0;
  for (std::size_t bytes = 0; !ended_ && bytes < max_bytes && count < max_batch_records_; ++count) {
    if (count > 0 && !reader_->ready()) break;
    record.clear();
    try {
      ended_ = !reader_->next(record);
    } catch (const InputError&) {
      deferred_ = std::current_exception();
      return true;
    }
    if (ended_) break;
    const std::uint64_t document = document_of(record);
    Bytes& part = parts[rank_of(document)];
    put_varint(part, document);
    for (const std::string* field : {&record.id, &record.group, &record.text, &record.counted}) {
      put_string(part, *field);
      bytes += field->size();
    }
  }
  return count > 0;
}

bool RecordStream::next_batch(const std::function<std::size_t(std::uint64_t)>& rank_of,
                              std::vector<RecordView>& records) {
  stop_if_requested(workers_, "while reading");
  std::vector<Bytes> parts(ranks_.size());
  bool any = false;
  on_root(ranks_, [&] { any = read_batch(rank_of, parts); });
  if (!any_rank(ranks_, any)) return false;
  batch_ = scatter(ranks_, std::move(parts));
  records.clear();
  for (ByteReader in(batch_); !in.done();) {
    records.push_back({in.varint(), in.string(), in.string(), in.string(), in.string()});
  }
  return true;
}

void RecordStream::map(std::size_t result_bytes, const Transform& transform, const Consume& consume) {
  group_column_.clear();
  max_batch_records_ =
      std::clamp<std::size_t>((std::size_t{16} << 20) / result_bytes, 64, max_batch_records_);
  const auto rank_of = [&](std::uint64_t document) { return document % ranks_.size(); };
  constexpr std::size_t chunk_size = 16;
  std::vector<RecordView> records;
  for (std::uint64_t first = 0; next_batch(rank_of, records); first = num_documents_) {
    Bytes mine;
    together(ranks_, [&] {
      std::vector<Bytes> chunks(divide_up(records.size(), chunk_size));
      workers_.threads.for_each(chunks.size(), [&](std::size_t chunk, std::size_t worker) {
        Bytes result;
        for (std::size_t i = chunk * chunk_size; i < std::min(records.size(), (chunk + 1) * chunk_size);
             ++i) {
          result.clear();
          bool failed = false;
          try {
            transform(records[i], worker, result);
          } catch (const InputError& error) {
            failed = true;
            result = fmt::format("document {}: {}", excerpt(records[i].name()), error.what());
          }
          put_fixed(chunks[chunk], failed);
          put_string(chunks[chunk], result);
        }
      });
      for (const Bytes& chunk : chunks) mine += chunk;
    });
    const std::vector<Bytes> parts = gather(ranks_, std::move(mine));
    on_root(ranks_, [&] {
      std::vector<ByteReader> readers(parts.begin(), parts.end());
      std::vector<std::string_view> results;
      for (std::uint64_t document = first; document < num_documents_; ++document) {
        ByteReader& in = readers[rank_of(document)];
        if (in.fixed<bool>()) {
          consume(results);
          throw InputError(std::string(in.string()));
        }
        results.push_back(in.string());
      }
      consume(results);
    });
  }
}

}  // namespace adlda
