#include "corpus/record_stream.h"

namespace adlda {

RecordStream RecordStream::open(const Input& input, const TextSettings& settings, Workers workers,
                                Messages& messages) {
  OpenedSource opened = open_source(input, {&settings}, workers.ranks, messages);
  Source& source = opened.source;
  run_on_root(workers.ranks, [&] {
    source.settings = resolve_text_settings(input, opened.inherited, messages, source.watch.get());
  });
  share_settings(source, workers.ranks);
  return {std::move(source), workers, &messages};
}

RecordStream::RecordStream(Source source, Workers workers, Messages* messages)
    : workers_(workers),
      source_(std::move(source)),
      messages_(messages),
      parser_(std::move(source_.files), source_.input, workers, messages) {}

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

/// Collective, after the last batch.
void RecordStream::finish() {
  parser_.throw_any_error();
  for (const ListWatch::List& list : source_.watch->lists) {
    if (any_rank(workers_.ranks, list.applies)) continue;
    messages_->warn(
        list.words.size() == 0
            ? list.name + " has no words"
            : fmt::format(
                  "{} has no effect: the text has none of its words, such as {}; check its form and {}",
                  list.name, excerpt(list.words[word_at(0)]), opt::list_encoding));
  }
}

const BlockSpool& RecordStream::spool() {
  if (spool_) return *spool_;
  spool_ = std::make_unique<BlockSpool>(workers_.threads);
  while (std::optional<BlockBatch> batch = parser_.next(/*reads_ahead=*/true))
    run_on_all_ranks(workers_.ranks, [&] { spool_->add(std::move(*batch)); });
  return *spool_;
}

std::optional<BlockBatch> RecordStream::next_batch(bool reads_ahead) {
  std::optional<BlockBatch> batch;
  if (spool_) {
    stop_if_requested(workers_, "while reading");
    run_on_all_ranks(workers_.ranks, [&] { batch = spool_->take(); });
  } else {
    batch = parser_.next(reads_ahead);
  }
  if (batch) show_on_root(*batch);
  return batch;
}

void RecordStream::for_each_batch(std::size_t result_bytes,
                                  const std::function<void(std::span<const RecordView>)>& visit) {
  parser_.limit_batches(results_per_batch(result_bytes, parser_.num_threads()));
  std::vector<RecordView> records;
  while (const std::optional<BlockBatch> batch = next_batch(/*reads_ahead=*/true)) {
    list_records(*batch, records);
    run_on_all_ranks(workers_.ranks, [&] { visit(records); });
  }
  finish();
}

void RecordStream::show_on_root(const BlockBatch& batch) {
  Communicator& ranks = workers_.ranks;
  if (!any_rank(ranks, ranks.is_root() && on_record && (wants_unlabelled_ || batch.has_labels))) return;
  const auto show = [&](std::uint64_t number, std::string_view records) {
    for (ByteReader in(records); !in.done();)
      wants_unlabelled_ = on_record(RecordView::read(number++, in, source_.columns.get()));
  };
  Bytes own;
  for (const ParsedBlock& block : std::span(batch.blocks).first(ranks.is_root() ? 0 : batch.blocks.size())) {
    put_varint(own, block.first);
    put_string(own, block.records);
  }
  const std::vector<Bytes> parts = gather(ranks, std::move(own));
  run_on_root(ranks, [&] {
    for (const ParsedBlock& block : batch.blocks) show(block.first, block.records);
    for (const Bytes& part : parts) {
      for (ByteReader in(part); !in.done();) {
        const std::uint64_t first = in.varint();
        show(first, in.string());
      }
    }
  });
}

void RecordStream::list_records(const BlockBatch& batch, std::vector<RecordView>& records) const {
  const std::vector<ParsedBlock>& blocks = batch.blocks;
  records.resize(blocks.empty() ? 0 : blocks.back().first + blocks.back().size - blocks[0].first);
  workers_.threads.for_each(blocks.size(), [&](std::size_t index, std::size_t) {
    std::uint64_t number = blocks[index].first;
    for (ByteReader in(blocks[index].records); !in.done(); ++number)
      records[number - blocks[0].first] = RecordView::read(number, in, source_.columns.get());
  });
}

/// Collective. The document of each of this rank's records. Rank 0 numbers the groups, and gets only their
/// names.
std::vector<std::uint64_t> RecordStream::documents_of_groups(const BlockBatch& batch) {
  std::vector<Bytes> by_block(batch.blocks.size());
  workers_.threads.for_each(by_block.size(), [&](std::size_t index, std::size_t) {
    for (ByteReader in(batch.blocks[index].records); !in.done();)
      put_string(by_block[index], RecordView::read(0, in, nullptr).group);
  });
  Bytes own;
  for (const Bytes& groups : by_block) own += groups;
  std::vector<Bytes> parts = gather(workers_.ranks, std::move(own));
  run_on_root(workers_.ranks, [&] {
    for (Bytes& part : parts) {
      std::vector<std::uint64_t> documents;
      for (ByteReader in(part); !in.done();) documents.push_back(numbers_.of(in.string()));
      part = encoded(documents);
    }
  });
  return decoded_as<std::vector<std::uint64_t>>(scatter(workers_.ranks, parts));
}

std::optional<std::vector<Inbox>> RecordStream::next_by_shard(std::size_t num_shards) {
  std::optional<BlockBatch> batch = next_batch(/*reads_ahead=*/true);
  if (!batch) {
    finish();
    return std::nullopt;
  }
  std::vector<ParsedBlock>& blocks = batch->blocks;
  const std::vector<std::uint64_t> of_groups =
      grouped() ? documents_of_groups(*batch) : std::vector<std::uint64_t>();
  const std::size_t num_senders = std::min(blocks.size(), workers_.threads.size());
  return shuffle(workers_, num_senders, num_shards, [&](std::size_t sender, std::size_t, Outbox& outbox) {
    const std::span own(blocks.data() + blocks.size() * sender / num_senders,
                        blocks.data() + blocks.size() * (sender + 1) / num_senders);
    std::size_t bytes = 0;
    for (const ParsedBlock& block : own) bytes += block.records.size() + sizeof(std::uint32_t) * block.size;
    for (Bytes& part : outbox) part.reserve(bytes * 5 / 4 / num_shards);
    for (ParsedBlock& block : own) {
      const Bytes records = std::move(block.records);
      std::uint64_t number = block.first;
      for (ByteReader in(records); !in.done(); ++number) {
        const char* const start = in.rest().data();
        RecordView::read(0, in, nullptr);
        const std::uint64_t document = grouped() ? of_groups[number - blocks[0].first] : number;
        put_varint(outbox[document % num_shards], document);
        outbox[document % num_shards].append(start, static_cast<std::size_t>(in.rest().data() - start));
      }
    }
  });
}

}  // namespace adlda
