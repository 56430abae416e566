#include "corpus/copies/min_hash.h"

#include <set>

#include "base/random.h"
#include "support/catch.h"

namespace adlda {

TEST_CASE("the distance of two sketches is the number of values in which they differ", "[corpus]") {
  RandomStream random(1);
  std::set<std::size_t> distances;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::uint32_t> elements(20);
    for (std::uint32_t& element : elements) element = static_cast<std::uint32_t>(random.next());
    const Sketch first(elements);
    for (std::size_t left = random.below(elements.size() + 1); left > 0; --left)
      elements[left - 1] = static_cast<std::uint32_t>(random.next());
    const Sketch second(elements);
    std::size_t differing = 0;
    for (std::size_t band = 0; band < Sketch::num_bands; ++band) {
      for (std::uint32_t bits = first.band(band) ^ second.band(band); bits != 0; bits /= 64)
        differing += bits % 64 != 0 ? 1 : 0;
    }
    REQUIRE(first.distance(second) == differing);
    distances.insert(differing);
  }
  CHECK(distances.size() == 33);
}

TEST_CASE("the vector kernel finds the least products that a plain loop finds", "[corpus]") {
  const auto drawn = [](std::uint64_t first, std::size_t index) {
    return static_cast<std::uint32_t>(combine(first, index));
  };
  MinHashValues multipliers{};
  for (std::size_t at = 0; at < multipliers.size(); ++at) multipliers[at] = drawn(0, at) | 1;
  for (std::vector<std::uint32_t> elements; elements.size() < 70;) {
    elements.push_back(drawn(1, elements.size()));
    MinHashValues expected{};
    for (std::size_t at = 0; at < expected.size(); ++at) {
      std::int32_t least = INT32_MAX;
      for (const std::uint32_t element : elements)
        least = std::min(least, static_cast<std::int32_t>(element * multipliers[at]));
      expected[at] = static_cast<std::uint32_t>(least);
    }
    CHECK(least_products(elements, multipliers) == expected);
  }
}

}  // namespace adlda
