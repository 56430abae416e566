#include "gibbs/init/subsample_initializer.h"

#include <deque>

#include "gibbs/recount.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("a plan's samples grow, and its beta never outweighs the topics, at any size", "[gibbs]") {
  const double tokens = GENERATE(2e6, 1.4e7, 1.8e8, 2e10);
  const std::size_t topics = GENERATE(2, 100, 1000, 5000, 20'000);
  const double length = GENERATE(18, 100, 1300);
  const auto words = static_cast<std::size_t>(GENERATE(5, 30, 100) * std::sqrt(tokens));
  CorpusTotals corpus;
  corpus.documents = static_cast<std::uint64_t>(tokens / length);
  corpus.tokens = tokens;
  const TrainerSetup setup{
      .priors = {std::vector(topics, 0.01), 0.01}, .learned = {true, true}, .has_free_topics = true};
  const double per_topic = tokens / static_cast<double>(topics);
  CHECK(has_deep_init(corpus, setup) == (length < 256 && per_topic >= 1000));

  const std::vector<Stage> stages = plan_initialization(corpus, words, setup).stages;
  CHECK(std::ranges::any_of(stages, &Stage::splits_and_merges) == has_deep_init(corpus, setup));
  for (std::size_t at = 1; at < stages.size(); ++at) CHECK(stages[at - 1].one_in == 2 * stages[at].one_in);
  if (!has_deep_init(corpus, setup)) return;
  CHECK(stages.back().learns_priors);
  const double weight = stages.back().beta * static_cast<double>(words * stages.back().one_in) / per_topic;
  CHECK(weight < (stages.back().one_in == 1 ? 0.45 : 0.65));
}

TEST_CASE("a start that is saved and restored after every step ends as an unbroken one", "[gibbs]") {
  Alone alone(2);
  const Corpus corpus = corpus_of(themed_documents(400, 6, 20, 90, 1), 3, alone.workers());
  TrainerSetup setup;
  setup.priors = {std::vector(6, 0.1), 0.01};
  setup.learned = {true, true};
  setup.simd = supported_simd().back();
  const auto outcome = [&](bool breaks) {
    std::optional<SubsampleInitializer> initializer;
    const InitPlan plan{
        .stages =
            {{.one_in = 4, .sweeps = 7, .beta = 0.003, .splits_and_merges = true},
             {.one_in = 2, .sweeps = 12, .beta = 0.2, .splits_and_merges = true, .learns_priors = true}},
        .alpha = std::vector(6, 0.3),
        .schedule = {.interval = 3, .merge_fraction = 0.2}};
    initializer.emplace(plan, corpus, setup, MergeMethod::automatic, alone.workers());
    const double work = initializer->work_left();
    while (initializer->work_left() > 0) {
      initializer->step();
      REQUIRE(initializer->work_done() + initializer->work_left() == work);
      if (!breaks) continue;
      std::deque<Bytes> pieces;
      initializer->save([&](const Bytes& piece) { pieces.push_back(piece); });
      // The stored plan must take the place of any other.
      initializer.emplace(InitPlan{.stages = {}, .alpha = setup.priors.alpha}, corpus, setup,
                          MergeMethod::automatic, alone.workers());
      initializer->restore([&] {
        Bytes piece = std::move(pieces.front());
        pieces.pop_front();
        return piece;
      });
      REQUIRE(pieces.empty());
    }
    TrainerSetup after = setup;
    Chain chain = initializer->finish(after.priors);
    CHECK(after.priors.beta != setup.priors.beta);
    chain.sweep(after, 1);
    return std::tuple(recount(corpus, chain), after.priors.alpha, after.priors.beta);
  };
  CHECK((outcome(true) == outcome(false)));
}

TEST_CASE("a stage on the whole corpus that was stored without a schedule resumes with that of format 2",
          "[gibbs]") {
  Alone alone;
  const Corpus corpus = corpus_of(themed_documents(400, 6, 20, 30, 1), 2, alone.workers());
  TrainerSetup setup;
  setup.priors = {std::vector(6, 0.1), 0.01};
  setup.learned = {true, true};
  setup.simd = supported_simd().back();
  const auto outcome = [&](SplitMergeSchedule schedule, bool is_stored) {
    const InitPlan plan{
        .stages =
            {{.one_in = 1, .sweeps = 12, .beta = 0.2, .splits_and_merges = true, .learns_priors = true}},
        .alpha = setup.priors.alpha,
        .schedule = schedule};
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
  const auto of_format_2 = outcome({.interval = 5, .merge_fraction = 0.3}, true);
  CHECK((outcome({.interval = 3, .merge_fraction = 0.2}, false) == of_format_2));
  CHECK((outcome({.interval = 3, .merge_fraction = 0.2}, true) != of_format_2));
}

}  // namespace adlda
