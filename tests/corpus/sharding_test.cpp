#include "corpus/sharding.h"

#include "support/catch.h"

namespace adlda {

TEST_CASE("a rank steps from one of its documents to the next", "[corpus]") {
  const std::size_t num_shards = GENERATE(1, 3, 7, 12);
  const std::size_t num_ranks = GENERATE(1, 2, 5);
  for (std::size_t rank = 0; rank < num_ranks; ++rank) {
    const Sharding sharding(num_shards, rank, num_ranks);
    for (std::uint64_t document = 0; document < 40; ++document) {
      std::uint64_t next = document;
      while (next < 100 && sharding.rank_of(next) != rank) ++next;
      CHECK(std::min<std::uint64_t>(sharding.next_local(document), 100) == next);
    }
  }
}

}  // namespace adlda
