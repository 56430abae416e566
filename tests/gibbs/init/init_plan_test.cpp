#include "gibbs/init/subsample_initializer.h"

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
  setup.learned = {true, true};
  setup.simd = supported_simd().back();
  const auto outcome = [&](bool breaks) {
    std::optional<SubsampleInitializer> pilot;
    const InitPlan plan{{{4, 7, 0.003, true}, {2, 12, 0.2, true, true}}, std::vector(6, 0.3), {3, 0.2}};
    pilot.emplace(plan, corpus, setup, MergeMethod::automatic, alone.workers());
    const double work = pilot->work_left();
    while (pilot->work_left() > 0) {
      pilot->step();
      REQUIRE(pilot->work_done() + pilot->work_left() == work);
      if (!breaks) continue;
      std::deque<Bytes> pieces;
      pilot->save([&](const Bytes& piece) { pieces.push_back(piece); });
      // The stored plan must take the place of any other.
      pilot.emplace(InitPlan{{}, setup.priors.alpha}, corpus, setup, MergeMethod::automatic, alone.workers());
      pilot->restore([&] {
        Bytes piece = std::move(pieces.front());
        pieces.pop_front();
        return piece;
      });
      REQUIRE(pieces.empty());
    }
    TrainerSetup after = setup;
    Chain chain = pilot->finish(after.priors);
    CHECK(after.priors.beta != setup.priors.beta);
    chain.sweep(after, 1);
    return std::tuple(recount(corpus, chain), after.priors.alpha, after.priors.beta);
  };
  CHECK((outcome(true) == outcome(false)));
}

TEST_CASE("a stage on the whole corpus that was stored without a pace goes on at that of format 2",
          "[gibbs]") {
  Alone alone;
  const Corpus corpus = corpus_of(themed_documents(400, 6, 20, 30, 1), 2, alone.workers());
  TrainerSetup setup;
  setup.priors = {std::vector(6, 0.1), 0.01};
  setup.learned = {true, true};
  setup.simd = supported_simd().back();
  const auto outcome = [&](Pace pace, bool is_stored) {
    const InitPlan plan{{{1, 12, 0.2, true, true}}, setup.priors.alpha, pace};
    SubsampleInitializer initializer(plan, corpus, setup, MergeMethod::automatic, alone.workers());
    initializer.step();
    std::vector<Bytes> pieces;
    initializer.save([&](const Bytes& piece) { pieces.push_back(piece); });
    if (!is_stored) pieces[0].resize(pieces[0].size() - 1 - sizeof(double));
    initializer.restore([&, next = std::size_t{0}]() mutable { return pieces.at(next++); });
    while (initializer.work_left() > 0) initializer.step();
    Priors priors = setup.priors;
    Chain chain = initializer.finish(priors);
    return recount(corpus, chain);
  };
  const auto of_format_2 = outcome({5, 0.3}, true);
  CHECK((outcome({3, 0.2}, false) == of_format_2));
  CHECK((outcome({3, 0.2}, true) != of_format_2));
}

}  // namespace adlda
