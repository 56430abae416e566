#include "recommend/duplicate_chains.h"

#include <algorithm>

#include "base/hash.h"

namespace adlda {

DuplicateChains::DuplicateChains(std::size_t size,
                                 const std::function<std::string_view(std::size_t)>& bytes_of,
                                 const std::function<double(std::size_t)>& priority)
    : is_first_(size, true), next_(size, none) {
  struct [[gnu::packed]] Key {
    std::uint64_t hash;
    std::uint32_t index;
  };
  std::vector<Key> keys(size);
  for (std::uint32_t index = 0; index < size; ++index) keys[index] = {hash_bytes(bytes_of(index)), index};
  std::ranges::sort(keys, [&](Key a, Key b) {
    if (a.hash != b.hash) return a.hash < b.hash;
    return priority(a.index) != priority(b.index) ? priority(a.index) > priority(b.index) : a.index < b.index;
  });
  for (std::size_t i = 1; i < size; ++i) {
    if (keys[i].hash != keys[i - 1].hash || bytes_of(keys[i].index) != bytes_of(keys[i - 1].index)) continue;
    next_[keys[i - 1].index] = keys[i].index;
    is_first_[keys[i].index] = false;
  }
}

}  // namespace adlda
