#include "base/sort_by_id.h"

#include <random>

#include "support/catch.h"

namespace adlda {

TEST_CASE("sorting by id is a stable sort at any size", "[base]") {
  using Item = std::pair<std::uint32_t, std::size_t>;
  const std::size_t size = GENERATE(0, 1, 5, 48, 49, 3000);
  const std::uint32_t ids = GENERATE(1, 20, 100'000, 1U << 30);
  std::mt19937 random(1);
  std::vector<Item> items;
  while (items.size() < size) items.emplace_back(random() % ids, items.size());
  std::vector<Item> expected = items;
  std::ranges::sort(expected);
  sort_by_id(items, &Item::first);
  CHECK(items == expected);
}

}  // namespace adlda
