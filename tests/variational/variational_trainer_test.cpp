#include "variational/variational_trainer.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("with a converged E-step, the bound of batch VB rises with every pass", "[variational]") {
  const std::size_t longest = GENERATE(12, 200);
  const bool learns = GENERATE(false, true);
  Alone alone(2);
  const Corpus corpus = corpus_of(themed_documents(120, 4, 15, longest, longest), 3, alone.workers());
  VariationalOptions options;
  options.rule = {1e-6F, 2000};
  const auto trainer = make_variational_trainer(
      corpus, {{std::vector(4, 0.5), 0.1}, {learns, learns}, 1, supported_simd().back()}, options,
      alone.workers());
  std::vector<double> bounds;
  for (std::uint64_t sweep = 1; sweep <= 15; ++sweep) {
    trainer->sweep(sweep);
    bounds.push_back(trainer->log_likelihood_per_token());
  }
  CAPTURE(longest, learns, bounds);
  for (std::size_t i = 1; i < bounds.size(); ++i)
    CHECK(bounds[i] > bounds[i - 1] - 1e-6);  // Single precision.
  CHECK(bounds.back() > bounds.front() + 0.1);
}

}  // namespace adlda
