#pragma once

#include <functional>
#include <vector>

#include "corpus/documents.h"
#include "corpus/min_hash.h"
#include "corpus/sharding.h"

namespace adlda {

/// Sketches documents by their words, in which a word's second token is another element than its first. Each
/// thread has its own.
class Sketcher {
 public:
  Sketcher(const Vocabulary& words, std::uint64_t seed);
  /// A word may come in several terms.
  Sketch of(std::span<const Term> terms);

 private:
  struct Word {
    std::uint32_t hash;  // Of its letters, so that ids have no effect.
    float tokens = 0;    // In the document at hand.
  };

  std::vector<Word> words_;
  std::vector<std::uint32_t> elements_;
};

/// By this rank's shard and document.
using DocumentFlags = std::vector<std::vector<bool>>;
using Sketches = std::vector<std::vector<Sketch>>;
/// Collective. Sketches with this seed: all documents, or those that are flagged and an empty one for the
/// rest.
using MakeSketches = std::function<Sketches(std::uint64_t seed, const DocumentFlags* only)>;

/// Collective. Flags the documents to which an earlier one of the corpus is near. An empty one is no copy.
/// The sharding has no effect.
DocumentFlags find_copies(const MakeSketches& make_sketches, const Sharding& sharding, Workers workers);

}  // namespace adlda
