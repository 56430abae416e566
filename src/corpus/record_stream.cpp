#include "corpus/record_stream.h"

#include <fmt/format.h>

#include "base/aligned.h"
#include "corpus/word_learning.h"

namespace adlda {

RecordStream::RecordStream(const ReadOptions& read, const TextOptions& text, const TextSettings* inherited,
                           Workers workers, Messages& messages)
    : workers_(workers), ranks_(workers.ranks), messages_(&messages) {
  Bytes message;
  run_on_root(ranks_, [&] {
    ListWatch given;
    auto source = std::make_unique<Source>(read, text, inherited, messages, given, workers.threads.size());
    put_sections(message, source->settings().sections());
    source->settings().write(message);
    put_string(message, source->group_column());
    put_fixed(message, source->is_to_learn_from());
    for (const ListWatch::List& list : given.lists) {
      put_string(message, list.name);
      list.words.write(message);
    }
    reader_ = std::move(source);
  });
  ranks_.broadcast(message);
  ByteReader in(message);
  const Sections sections = read_sections(in);
  settings_ = TextSettings::read(in, sections);
  group_column_ = in.string();
  const auto learns = in.fixed<bool>();
  while (!in.done()) {
    const std::string name(in.string());
    watch_->lists.emplace_back(name, Vocabulary::read(in));
  }
  if (learns) reader_ = learn_words(std::move(reader_), settings_.tokenizer, *known_breaks_, workers);
}

RecordStream::RecordStream(std::unique_ptr<RecordReader> reader, TextSettings settings, Workers workers,
                           std::string group_column)
    : workers_(workers),
      ranks_(workers.ranks),
      reader_(std::move(reader)),
      settings_(std::move(settings)),
      group_column_(std::move(group_column)) {
  if (settings_.tokenizer.learns_words)
    reader_ = learn_words(std::move(reader_), settings_.tokenizer, *known_breaks_, workers);
}

std::vector<Tokenizer> RecordStream::make_tokenizers() const {
  std::vector<Tokenizer> tokenizers;
  while (tokenizers.size() < workers_.threads.size())
    tokenizers.emplace_back(settings_.tokenizer, watch_->lists.empty() ? nullptr : watch_.get(),
                            known_breaks_.get());
  return tokenizers;
}

std::uint64_t DocumentNumbers::of(std::string_view group) {
  if (group.empty()) return size_++;
  const std::size_t index = to_index(groups_.add(group));
  if (index == group_documents_.size()) group_documents_.push_back(size_++);
  return group_documents_[index];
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
    const std::uint64_t document = numbers_.of(grouped() ? std::string_view(record.group) : "");
    Bytes& part = parts[rank_of(document)];
    put_varint(part, document);
    bytes += record.write(part);
  }
  return count > 0;
}

void RecordStream::warn_of_unused_lists() {
  for (const ListWatch::List& list : watch_->lists) {
    if (any_rank(ranks_, list.applies)) continue;
    messages_->warn(list.words.size() == 0 ? list.name + " has no words"
                                           : fmt::format("{} has no effect: the text has none of its words, "
                                                         "such as {}; check its form and --list-encoding",
                                                         list.name, excerpt(list.words[word_at(0)])));
  }
}

bool RecordStream::next_batch(const std::function<std::size_t(std::uint64_t)>& rank_of,
                              std::vector<RecordView>& records) {
  stop_if_requested(workers_, "while reading");
  std::vector<Bytes> parts(ranks_.size());
  bool any = false;
  run_on_root(ranks_, [&] { any = read_batch(rank_of, parts); });
  if (!any_rank(ranks_, any)) {
    *known_breaks_ = {};
    warn_of_unused_lists();
    return false;
  }
  batch_ = scatter(ranks_, std::move(parts));
  records.clear();
  for (ByteReader in(batch_); !in.done();) {
    records.push_back(
        {in.varint(), in.string(), in.string(), in.string(), in.string(), in.string(), in.string()});
  }
  return true;
}

void RecordStream::map(std::size_t result_bytes, const Transform& transform, const Consume& consume,
                       Consumers consumers) {
  group_column_.clear();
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
            transform(records[i], worker, result);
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
