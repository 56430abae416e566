
#include "gibbs/init/subsample_initializer.h"
#include "gibbs/recount.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("after every merge the counts equal a recount, dense or sparse", "[counts]") {
  const std::size_t topics = GENERATE(1, 3, 700);
  Alone alone(3);
  WordIds documents = themed_documents(300, 10, 40, 120, 1);
  documents.emplace_back();
  documents.emplace_back(120'000, 5);  // Its counts overflow a cell.
  const Corpus corpus = corpus_of(documents, 5, alone.workers());
  TrainerSetup setup;
  setup.priors = {std::vector(topics, 0.1), 0.01};
  setup.simd = supported_simd().back();

  const auto started = [&](MergeMethod method) {
    SubsampleInitializer pilot(plan_initialization(corpus.totals, corpus.lexicon.size(), setup), corpus,
                               setup, method, alone.workers());
    while (pilot.work_left() > 0) pilot.step();
    return pilot.finish(setup.priors);
  };
  Chain dense = started(MergeMethod::dense);
  Chain sparse = started(MergeMethod::sparse);
  for (std::uint64_t sweep = 0; sweep < 5; ++sweep) {
    dense.sweep(setup, sweep);
    sparse.sweep(setup, sweep);
    const CountsByCell expected = recount(corpus, sparse);
    REQUIRE((cells_of(sparse.counts()) == expected));
    REQUIRE((dense.counts().tiles == sparse.counts().tiles));
    std::vector<std::int64_t> totals(topics);
    for (const auto& [cell, count] : expected)
      totals[to_index(cell.second)] += static_cast<std::int64_t>(count);
    REQUIRE(sparse.counts().topic_totals == totals);
  }
  sparse.recount();
  CHECK((dense.counts().tiles == sparse.counts().tiles));
}

TEST_CASE("every count survives packing for the network, at any density", "[counts]") {
  const std::size_t widest_gap = GENERATE(1, 2, 40, 3000, 65'536);
  const std::size_t counts = GENERATE(3, 300, 65'536);
  RandomStream random(combine(widest_gap, counts));
  std::vector<Cell> cells;
  for (std::size_t key = 0; key < Tiling::max_cells && cells.size() < 200'000;
       key += random.below(widest_gap))
    cells.push_back(
        {static_cast<std::uint16_t>(key), static_cast<std::int16_t>(random.below(counts) - counts / 2)});
  Bytes packed;
  pack_cells(cells, packed);
  std::vector<Cell> unpacked(num_packed_cells(packed));
  unpack_cells(packed, unpacked.data());
  CHECK((unpacked == cells));
  if (counts == 300 && widest_gap == 40) CHECK(packed.size() < 2.1 * cells.size());
}

}  // namespace adlda
