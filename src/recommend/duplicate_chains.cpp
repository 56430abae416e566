#include "recommend/duplicate_chains.h"

#include <algorithm>
#include <utility>

#include "recommend/digest.h"

namespace adlda {

void DuplicateChains::add(CandidateId candidate, std::string_view vector) {
  next_.resize(std::max(next_.size(), to_index(candidate) + 1), no_candidate);
  is_first_.resize(next_.size(), true);
  chains_.resize(next_.size());
  const std::size_t chain = to_index(chains_[candidate] = digests_.add(Digest(vector).bytes()));
  if (chain == last_.size()) return last_.push_back(candidate);
  next_[std::exchange(last_[chain], candidate)] = candidate;
  is_first_[candidate] = false;
}

}  // namespace adlda
