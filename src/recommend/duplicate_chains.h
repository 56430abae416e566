#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "recommend/ids.h"

namespace adlda {

/// The bytes of an array without padding.
template <class T>
std::string_view as_chars(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Links candidates that have identical vectors. Only the first of each chain is indexed, since no bound
/// could prune the others and a search would score them all.
class DuplicateChains {
 public:
  /// A chain is sorted by descending `priority`, then by id.
  DuplicateChains(std::size_t size, const std::function<std::string_view(CandidateId)>& bytes_of,
                  const std::function<double(CandidateId)>& priority);

  bool is_first(CandidateId candidate) const { return is_first_[candidate]; }
  /// `no_candidate` at the end of a chain.
  CandidateId next(CandidateId candidate) const { return next_[candidate]; }

 private:
  IdVector<CandidateId, bool> is_first_;
  IdVector<CandidateId, CandidateId> next_;
};

}  // namespace adlda
