#pragma once

#include <unordered_map>
#include <vector>

#include "corpus/corpus.h"
#include "model/top_words.h"

namespace adlda {

/// For a list of n words, the numbers of documents that hold word i and word j, at i n + j for j <= i.
using PairCounts = std::vector<std::int64_t>;

/// An inverted index of the reference documents for coherence. Each rank indexes and counts its own.
class ScoringText {
 public:
  /// Collective. A corpus with more than `max_documents` is cut to a deterministic sample of about that size.
  ScoringText(const Corpus& corpus, Workers workers, std::uint64_t max_documents = UINT64_MAX);

  std::uint64_t num_documents() const { return num_documents_; }

  ThreadPool& threads() const { return workers_.threads; }

  /// Collective, with the same lists on every rank.
  std::vector<PairCounts> count_pairs(const WordLists& lists) const;

 private:
  using Bits = std::vector<std::uint64_t>;

  std::span<const std::uint32_t> documents_with(std::optional<WordId> word) const;
  void count_list(const std::vector<std::string>& list, Bits& scratch, std::span<std::int64_t> counts) const;

  Workers workers_;
  Vocabulary words_;
  std::uint64_t num_documents_ = 0;
  std::size_t num_local_ = 0;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> postings_;
  std::unordered_map<WordId, Bits> common_;  // Cached bit sets of the frequent words.
};

}  // namespace adlda
