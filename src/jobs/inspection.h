#pragma once

#include <map>

#include "corpus/corpus.h"

namespace adlda {

struct Inspection {
  struct Word {
    std::string word;
    std::uint64_t documents;
  };

  /// The length that `share` of the documents do not exceed.
  std::uint64_t length_quantile(double share) const;

  CorpusTotals totals;
  std::uint64_t counted_documents = 0;  // Without the copies that are left out.
  std::size_t vocabulary = 0;
  std::vector<Word> commonest;
  std::map<std::uint64_t, std::uint64_t> lengths;  // Documents by their rounded number of tokens.
};

/// Collective. The corpus as training would see it.
Inspection inspect_corpus(const Input& input, bool with_lengths, Workers workers, Messages& messages);

}  // namespace adlda
