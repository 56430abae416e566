#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "recommend/ids.h"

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
  /// A chain is sorted by descending `priority`, then by id.
  DuplicateChains(std::size_t size, const std::function<std::string_view(CandidateId)>& bytes_of,
                  const std::function<double(CandidateId)>& priority);

  bool is_first(CandidateId candidate) const { return is_first_[candidate]; }
  /// Returns the next duplicate, or `no_candidate` at the end of a chain.
  CandidateId next(CandidateId candidate) const { return next_[candidate]; }

 private:
  IdVector<CandidateId, bool> is_first_;
  IdVector<CandidateId, CandidateId> next_;
};

}  // namespace adlda
