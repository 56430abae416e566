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
  /// A hash of the words and the documents in order. It does not depend on the format or the sharding.
  std::uint64_t fingerprint = 0;
  std::uint64_t copies = 0;  // Near-duplicates of an earlier document, if they were searched for.
  /// An order-independent hash of the unfiltered documents. Computed only for an update.
  std::uint64_t text_hash = 0;
};

/// The columns of a document's output row other than its topics.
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

  /// By shard and document. With `distinct`, a duplicate stays in `shards` as an empty document.
  std::vector<std::vector<bool>> is_copy{};
  /// Each shard's duplicates, unweighted. Filled only together with `labels`.
  std::vector<Documents> copies{};

  bool is_left_out(std::size_t local_shard, std::size_t index) const {
    return !is_copy.empty() && is_copy[local_shard][index];
  }
};

struct LoadOptions {
  std::size_t num_shards = 1;
  Storage storage = Storage::memory;
  bool keep_names = false;
  bool count_copies = false;  // Count duplicates even if they are kept.
  /// For evaluation text: no word is filtered out, and counts are not weighted.
  bool as_counted = false;
  /// An earlier model's lexicon: its words are all kept, and its frequencies are added. Read on rank 0.
  const Lexicon* earlier = nullptr;
};

/// Collective. Every rank tokenizes the documents of its own shards, and all agree on one vocabulary.
Corpus load_corpus(RecordStream& records, const LoadOptions& options, Workers workers);

}  // namespace adlda
