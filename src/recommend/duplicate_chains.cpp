#include "recommend/duplicate_chains.h"

#include <algorithm>

#include "base/hash.h"

namespace adlda {

DuplicateChains::DuplicateChains(std::size_t size,
                                 const std::function<std::string_view(CandidateId)>& bytes_of,
                                 const std::function<double(CandidateId)>& priority)
    : is_first_(size, true), next_(size, no_candidate) {
  struct [[gnu::packed]] Key {
    std::uint64_t hash;
    CandidateId id;
  };
  std::vector<Key> keys(size);
  for (CandidateId id{}; to_index(id) < size; ++id) keys[to_index(id)] = {hash_bytes(bytes_of(id)), id};
  std::ranges::sort(keys, [&](Key a, Key b) {
    if (a.hash != b.hash) return a.hash < b.hash;
    return priority(a.id) != priority(b.id) ? priority(a.id) > priority(b.id) : a.id < b.id;
  });
  for (std::size_t i = 1; i < size; ++i) {
    if (keys[i].hash != keys[i - 1].hash || bytes_of(keys[i].id) != bytes_of(keys[i - 1].id)) continue;
    next_[keys[i - 1].id] = keys[i].id;
    is_first_[keys[i].id] = false;
  }
}

}  // namespace adlda
