#include "gibbs/start.h"

#include <deque>

#include "gibbs/recount.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("a start that is saved and restored after every step ends as an unbroken one", "[gibbs]") {
  Alone alone(2);
  const Corpus corpus = corpus_of(themed_documents(400, 6, 20, 90, 1), 3, alone.workers());
  TrainerSetup setup;
  setup.priors = {std::vector(6, 0.1), 0.01};
  setup.simd = supported_simd().back();
  const auto outcome = [&](bool breaks) {
    std::optional<Pilot> pilot;
    pilot.emplace(std::vector<Stage>{{4, 5, 0.003}, {2, 3, 0.2}}, corpus, setup, MergeMethod::automatic,
                  alone.workers());
    while (pilot->work_left() > 0) {
      pilot->step();
      REQUIRE(pilot->work_done() + pilot->work_left() == 5.0 / 4 + 3.0 / 2);
      if (!breaks) continue;
      std::deque<Bytes> pieces;
      pilot->save([&](const Bytes& piece) { pieces.push_back(piece); });
      // The stored stages must take the place of any others.
      pilot.emplace(std::vector<Stage>(), corpus, setup, MergeMethod::automatic, alone.workers());
      pilot->restore([&] {
        Bytes piece = std::move(pieces.front());
        pieces.pop_front();
        return piece;
      });
      REQUIRE(pieces.empty());
    }
    Chain chain = pilot->finish();
    chain.sweep(setup, 1);
    return recount(corpus, chain);
  };
  CHECK((outcome(true) == outcome(false)));
}

}  // namespace adlda
