#pragma once

#include <vector>

#include "corpus/documents.h"
#include "corpus/record_stream.h"
#include "corpus/sharding.h"

namespace adlda {

struct CorpusTotals {
  std::uint64_t documents = 0;
  std::uint64_t empty_documents = 0;
  double tokens = 0;  // The sum of the weights.
  /// Of the words and the documents in their order. It does not depend on the format or the sharding.
  std::uint64_t fingerprint = 0;
  std::uint64_t copies = 0;  // Of an earlier document, if they were looked for.
  /// Of the documents before any filter, in any order. Only for an update.
  std::uint64_t text_hash = 0;
};

/// What a document's row of results says besides its topics.
struct DocumentLabel {
  std::string name;
  double known = 0;    // Tokens, before weighting.
  double unknown = 0;  // Those that the filters dropped.
};

/// One rank's part of a corpus, and what all ranks know of the whole.
struct Corpus {
  Sharding sharding;
  TextSettings settings;
  Lexicon lexicon;  // The commonest words first, ties in byte order.
  CorpusTotals totals;
  std::vector<Documents> shards;                   // This rank's. Their terms are collected and weighted.
  std::vector<std::vector<DocumentLabel>> labels;  // By shard and document, if they were asked for.

  /// Where copies count once, a copy keeps its place in `shards`, as an empty document. By shard and
  /// document.
  std::vector<std::vector<bool>> is_copy{};
  /// With `labels`: each shard's copies, as counts.
  std::vector<Documents> copies{};

  bool is_left_out(std::size_t local_shard, std::size_t index) const {
    return !is_copy.empty() && is_copy[local_shard][index];
  }
};

struct LoadOptions {
  std::size_t num_shards = 1;
  Storage storage = Storage::memory;
  bool keep_names = false;
  bool count_copies = false;  // Even where they stay.
  /// For text that is scored against, not learned from: no word is filtered out, and weights stay counts.
  bool as_counted = false;
  /// An earlier model's words, which are all kept, and whose frequencies are added. Read on rank 0.
  const Lexicon* earlier = nullptr;
};

/// Collective. Every rank tokenises the documents of its own shards, and all agree on one vocabulary.
Corpus load_corpus(RecordStream& records, const LoadOptions& options, Workers workers);

}  // namespace adlda
