#include "base/bottom_k.h"

#include <algorithm>

#include "base/random.h"
#include "support/catch.h"

namespace adlda {

TEST_CASE("a bottom-k sample is the longest run of smallest hashes that fits, in any order", "[base]") {
  RandomStream random(GENERATE(range(0, 20)));
  const auto cost_of = [](std::size_t hash) { return 1 + scramble(hash) % 9; };
  std::vector<std::size_t> hashes(200);
  for (std::size_t& hash : hashes) hash = random.below(150);
  BottomK<std::size_t> sample(100);
  for (const std::size_t hash : hashes) sample.add(hash, {}, cost_of(hash));

  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  std::vector<std::size_t> expected;
  for (std::size_t used = 0; (used += cost_of(hashes.at(expected.size()))) <= 100;)
    expected.push_back(hashes[expected.size()]);
  std::vector<std::size_t> kept;
  for (const auto& [hash, entry] : sample.entries()) kept.push_back(hash);
  CHECK(kept == expected);
}

}  // namespace adlda
