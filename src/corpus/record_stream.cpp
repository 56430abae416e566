#include "corpus/record_stream.h"

namespace adlda {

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

}  // namespace adlda
