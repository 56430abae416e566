#include <cmath>

#include "options/table.h"
#include "train/convergence.h"
#include "train/settings.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

namespace {

RunSettings resolved(const Options& options, const RunSettings* stored = nullptr) {
  Messages silence;
  return resolve_settings(options, {}, stored, {4, supported_simd().back()}, silence);
}

}  // namespace

TEST_CASE("a resumed run keeps its settings, and names those that contradict them", "[train]") {
  Options first;
  first.set(opt::topics, 7);
  first.set(opt::seed, 9);
  first.set(opt::shards, 3);
  const RunSettings stored = resolved(first);
  const RunSettings again = resolved({}, &stored);
  CHECK((again.topics == 7 && again.seed == 9 && again.shards == 3 && again.sweeps == stored.sweeps));

  Options other;
  other.set(opt::topics, 8);
  other.set(opt::alpha, 0.5);
  std::string said;
  try {
    resolved(other, &stored);
  } catch (const InputError& error) {
    said = spell_options(error.what(),
                         [](std::string_view id, std::string_view) { return '<' + std::string(id) + '>'; });
  }
  CHECK(said.find("<topics> is 8 here and 7 there, <alpha> is 0.5 here and learned there") !=
        std::string::npos);
}

TEST_CASE("options without an effect, or out of range, are refused", "[train]") {
  Options options;
  CHECK_THROWS_AS(options.set(opt::topics, 0), InputError);
  CHECK_THROWS_AS(options.set(opt::alpha, std::nan("")), InputError);
  options.set(opt::topics, 2);
  options.set(opt::kappa, 0.7);
  CHECK_THROWS_AS(resolved(options), InputError);
  options.set(opt::algorithm, Algorithm::online_vb);
  CHECK(resolved(options).kappa == 0.7);
}

TEST_CASE("convergence comes once the likelihood is flat, also across a resume", "[train]") {
  ConvergenceTest test(1e7, true);
  for (int look = 0; look < 30; ++look) {
    test.record(-9 + 0.1 * look);
    REQUIRE(!test.has_converged());
  }
  Bytes stored;
  test.write(stored);
  ConvergenceTest resumed(stored);
  for (int look = 0; look < 10; ++look) {
    test.record(-6.1);
    resumed.record(-6.1);
    REQUIRE(test.has_converged() == resumed.has_converged());
  }
  CHECK(test.has_converged());
}

}  // namespace adlda
