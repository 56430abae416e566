#pragma once

#include <functional>
#include <vector>

#include "corpus/copies/min_hash.h"
#include "corpus/documents.h"
#include "corpus/sharding.h"

namespace adlda {

/// Computes MinHash sketches of documents as multisets: each repeat of a word is a distinct element. Not
/// thread-safe.
class Sketcher {
 public:
  /// A document of up to `longest_exact` tokens is like only those with the very same.
  Sketcher(const Vocabulary& words, std::uint64_t seed, std::size_t longest_exact = 0);
  /// A word may come in several terms.
  Sketch of(std::span<const Term> terms);

 private:
  struct Word {
    std::uint32_t hash;  // Of the spelling, so that word ids have no effect.
    float tokens = 0;    // Its count in the current document.
  };

  std::size_t longest_exact_;
  std::vector<Word> words_;
  std::vector<std::uint32_t> elements_;
};

/// Indexed by local shard, then by document.
using DocumentFlags = std::vector<std::vector<bool>>;
using Sketches = std::vector<std::vector<Sketch>>;
/// Collective. Sketches every document with this seed. With `only`, unflagged ones get an empty sketch.
using MakeSketches = std::function<Sketches(std::uint64_t seed, const DocumentFlags* only)>;

/// Collective. Flags each non-empty document that is a near-duplicate of an earlier one. The result does not
/// depend on the sharding.
DocumentFlags find_copies(const MakeSketches& make_sketches, const Sharding& sharding, Workers workers);

}  // namespace adlda
