#pragma once

#include <span>
#include <string_view>

#include "recommend/ids.h"
#include "text/vocabulary.h"

namespace adlda {

/// Views an array as bytes, for hashing and comparing. `T` must have no padding.
template <class T>
std::string_view as_chars(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Links candidates that have identical vectors into chains. Only the first of each chain goes into the
/// inverted index. Duplicates all have the same bound, so a search that scored one of them would otherwise
/// score them all.
class DuplicateChains {
 public:
  using Chain = WordId;

  /// Puts the candidate at the end of the chain of those with this vector. A search expects the scores in a
  /// chain not to rise.
  void add(CandidateId candidate, std::string_view vector);

  Chain chain_of(CandidateId candidate) const { return chains_[candidate]; }
  bool is_first(CandidateId candidate) const { return is_first_[candidate]; }
  /// Returns the next duplicate, or `no_candidate` at the end of a chain.
  CandidateId next(CandidateId candidate) const { return next_[candidate]; }

 private:
  Vocabulary digests_;             // Of each chain's vector.
  std::vector<CandidateId> last_;  // By chain.
  IdVector<CandidateId, Chain> chains_;
  IdVector<CandidateId, bool> is_first_;
  IdVector<CandidateId, CandidateId> next_;
};

}  // namespace adlda
