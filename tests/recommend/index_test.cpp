#include <cmath>
#include <numeric>

#include "base/plain_id.h"
#include "recommend/mixes/mix_index.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("the index of mixes finds what a look at every candidate finds", "[recommend]") {
  constexpr std::size_t num_topics = 40;
  RandomStream random(3);
  Mixes mixes;
  std::vector<std::vector<double>> roots;
  while (mixes.size() < 2 * BoundIndex::block_size + 7) {
    std::vector<double> shares(num_topics);
    for (std::size_t left = 1 + random.below(4); left > 0; --left)
      shares[random.below(1 + random.below(num_topics))] += 1;
    std::vector<MixEntry> entries;
    for (double& share : roots.emplace_back(normalised(shares))) {
      share = std::sqrt(share);
      if (share > 0)
        entries.push_back({topic_at(static_cast<std::size_t>(&share - roots.back().data())), share});
    }
    mixes.add(std::to_string(mixes.size()), entries);
  }
  ThreadPool threads(2);
  const MixIndex index(mixes, threads);
  const auto is_odd = [](CandidateId candidate) { return to_index(candidate) % 2 == 1; };
  for (std::size_t query = 0; query < 50; ++query) {
    std::vector<Scored<CandidateId>> all;
    for (std::size_t candidate = 1; candidate < mixes.size(); candidate += 2)
      all.push_back(
          {id_at<CandidateId>(candidate),
           std::inner_product(roots[query].begin(), roots[query].end(), roots[candidate].begin(), 0.0)});
    std::ranges::sort(all, &Scored<CandidateId>::is_better_than);
    const std::vector<Scored<CandidateId>> found =
        index.top(std::array{MixQuery{mixes[query], is_odd}}, 10)[0];
    REQUIRE(found.size() == 10);
    for (std::size_t place = 0; place < found.size(); ++place) {
      CHECK(is_odd(found[place].id));
      CHECK(std::abs(found[place].score - all[place].score) < 1e-12);
    }
  }
}

TEST_CASE("an id is the same however a table spells its number", "[recommend]") {
  for (const char* spelt : {"101", "101.0", "1.01E+02", "１０１"}) CHECK(plain_id(spelt) == "101");
  for (const char* other : {"0101", "101.5", "n101.0", "4.51235E+15"}) CHECK(plain_id(other) == other);
}

}  // namespace adlda
