#include "corpus/record_stream.h"

#include <absl/strings/str_split.h>

namespace adlda {

std::vector<std::string> RecordView::labels() const {
  if (label.empty()) return {};
  return absl::StrSplit(std::string(label), '\n');
}

RecordStream RecordStream::open(const Input& input, const TextSettings& settings, Workers workers,
                                Messages& messages) {
  Source source;
  run_on_root(workers.ranks, [&] {
    OpenedSource opened = open_source(input, {&settings}, workers.threads.size(), messages);
    source = std::move(opened.source);
    source.settings = resolve_text_settings(input, opened.inherited, messages, source.watch.get());
  });
  share_settings(source, workers.ranks);
  return {std::move(source), workers, &messages};
}

std::vector<Tokenizer> RecordStream::make_tokenizers() const {
  std::vector<Tokenizer> tokenizers;
  while (tokenizers.size() < workers_.threads.size())
    tokenizers.emplace_back(settings().tokenizer,
                            source_.watch->lists.empty() ? nullptr : source_.watch.get());
  return tokenizers;
}

std::uint64_t DocumentNumbers::of(std::string_view group) {
  if (group.empty()) return size_++;
  const std::size_t index = to_index(groups_.add(group));
  if (index == group_documents_.size()) group_documents_.push_back(size_++);
  return group_documents_[index];
}

bool RecordStream::read_batch(const std::function<std::size_t(std::uint64_t)>& rank_of) {
  if (deferred_) std::rethrow_exception(deferred_);
  const std::size_t max_bytes = std::min<std::size_t>(ranks_.size(), 16) << 21;
  Record record;
  std::size_t count = 0;
  for (std::size_t bytes = 0; !ended_ && bytes < max_bytes && count < max_batch_records_; ++count) {
    if (count > 0 && !source_.reader->ready()) break;
    record.clear();
    try {
      ended_ = !source_.reader->next(record);
    } catch (const InputError&) {
      deferred_ = std::current_exception();
      return true;
    }
    if (ended_) break;
    if (on_record) on_record(record);
    const std::uint64_t document =
        numbers_.of(grouped() && !is_mapping_ ? std::string_view(record.group) : "");
    Bytes& part = parts_[rank_of(document)];
    put_varint(part, document);
    bytes += record.write(part);
  }
  return count > 0;
}

void RecordStream::warn_of_unused_lists() {
  for (const ListWatch::List& list : source_.watch->lists) {
    if (any_rank(ranks_, list.applies)) continue;
    messages_->warn(
        list.words.size() == 0
            ? list.name + " has no words"
            : fmt::format(
                  "{} has no effect: the text has none of its words, such as {}; check its form and {}",
                  list.name, excerpt(list.words[word_at(0)]), opt::list_encoding));
  }
}

bool RecordStream::next_batch(const std::function<std::size_t(std::uint64_t)>& rank_of,
                              std::vector<RecordView>& records) {
  stop_if_requested(workers_, "while reading");
  parts_.resize(ranks_.size());
  for (Bytes& part : parts_) part.clear();
  bool any = false;
  run_on_root(ranks_, [&] { any = read_batch(rank_of); });
  if (!any_rank(ranks_, any)) {
    warn_of_unused_lists();
    parts_.clear();
    return false;
  }
  records.clear();
  for (ByteReader in(scatter(ranks_, parts_)); !in.done();) {
    records.push_back({in.varint(), in.string(), in.string(), in.string(), in.string(), in.string(),
                       in.string(), in.string(), source_.columns.get()});
  }
  return true;
}

void RecordStream::map_bytes(std::size_t result_bytes, const Transform& transform, const Consume& consume,
                             Consumers consumers) {
  std::vector<Tokenizer> tokenizers = make_tokenizers();
  is_mapping_ = true;
  max_batch_records_ =
      std::clamp<std::size_t>((std::size_t{16} << 20) / result_bytes, 64, max_batch_records_);
  const auto rank_of = [&](std::uint64_t document) { return document % ranks_.size(); };
  constexpr std::size_t chunk_size = 16;
  std::vector<RecordView> records;
  for (std::uint64_t document = 0; next_batch(rank_of, records);) {
    Bytes mine;
    run_on_all_ranks(ranks_, [&] {
      std::vector<Bytes> chunks(divide_up(records.size(), chunk_size));
      workers_.threads.for_each(chunks.size(), [&](std::size_t chunk, std::size_t worker) {
        Bytes result;
        for (std::size_t i = chunk * chunk_size; i < std::min(records.size(), (chunk + 1) * chunk_size);
             ++i) {
          result.clear();
          bool failed = false;
          try {
            records[i].worker = worker;
            transform(records[i], tokenizers[worker], result);
          } catch (const InputError& error) {
            failed = true;
            result = fmt::format("document {}: {}", excerpt(records[i].name()), error.what());
          }
          put_fixed(chunks[chunk], failed);
          put_string(chunks[chunk], result);
          if (failed) return;  // No later result is looked at.
        }
      });
      for (const Bytes& chunk : chunks) mine += chunk;
    });
    const bool to_all = consumers == Consumers::all_ranks;
    const std::vector<Bytes> parts =
        to_all ? ranks_.all_gather(std::move(mine)) : gather(ranks_, std::move(mine));
    (to_all ? run_on_all_ranks : run_on_root)(ranks_, [&] {
      std::vector<ByteReader> readers(parts.begin(), parts.end());
      std::vector<std::string_view> results;
      for (; !readers[rank_of(document)].done(); ++document) {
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
