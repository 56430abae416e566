#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "base/aligned.h"

namespace adlda {

/// A stable sort of a document's words or features by their `id`, which is below 2^31. Neither of its methods
/// has a branch that depends on the ids, which makes them several times as fast as a comparison sort.
template <class Item, class Id>
void sort_by_id(std::vector<Item>& items, Id Item::*id) {
  constexpr std::size_t max_ranked = 48;
  const std::size_t size = items.size();
  if (size <= max_ranked) {  // Each item goes after as many others as have a smaller id.
    // NOLINTBEGIN(*-member-init): they are written before they are read.
    std::array<Item, max_ranked> unsorted;
    std::array<std::int32_t, max_ranked> ids;
    std::array<std::uint8_t, max_ranked> placed{};
    // NOLINTEND(*-member-init)
    ids.fill(INT32_MAX);
    std::ranges::copy(items, unsorted.begin());
    for (std::size_t i = 0; i < size; ++i) ids[i] = static_cast<std::int32_t>(items[i].*id);
    for (std::size_t i = 0; i < size; ++i) {
      std::int32_t before = 0;
      for (std::size_t j = 0; j < round_up(size, 4); ++j) before += ids[j] < ids[i] ? 1 : 0;
      items[before + placed[before]++] = unsorted[i];
    }
    return;
  }

  // A radix sort, from the lowest digit up.
  constexpr unsigned digit_bits = 7;
  std::uint64_t used_bits = 0;
  for (const Item& item : items) used_bits |= static_cast<std::uint32_t>(item.*id);
  std::vector<Item> sorted(size);
  for (unsigned shift = 0; used_bits >> shift != 0; shift += digit_bits) {
    std::array<std::size_t, 1U << digit_bits> starts{};
    const auto digit = [&](const Item& item) {
      return (static_cast<std::uint32_t>(item.*id) >> shift) % starts.size();
    };
    for (const Item& item : items) ++starts[digit(item)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const Item& item : items) sorted[starts[digit(item)]++] = item;
    items.swap(sorted);
  }
}

}  // namespace adlda
