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

}  // namespace adlda
