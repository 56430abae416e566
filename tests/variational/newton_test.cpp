#include "variational/newton.h"

#include <cmath>
#include <random>

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

std::vector<double> mean_logs_of_draws(const std::vector<double>& alpha, int num_draws) {
  std::mt19937 generator(1);  // NOLINT(cert-msc51-cpp): a test's seed is fixed.
  std::vector<double> means(alpha.size());
  for (int draw = 0; draw < num_draws; ++draw) {
    std::vector<double> gammas(alpha.size());
    std::ranges::transform(alpha, gammas.begin(),
                           [&](double shape) { return std::gamma_distribution(shape)(generator); });
    gammas = normalised(gammas);
    for (std::size_t k = 0; k < alpha.size(); ++k) means[k] += std::log(gammas[k]) / num_draws;
  }
  return means;
}

}  // namespace

TEST_CASE("Newton's method recovers a planted alpha from any start", "[variational]") {
  const std::vector<double> planted{0.05, 0.4, 2, 9};
  const double start = GENERATE(1e-3, 1.0, 100.0);
  CHECK_THAT(fit_dirichlet(mean_logs_of_draws(planted, 40'000), std::vector(4, start)),
             Catch::Matchers::Approx(planted).epsilon(0.03));
}

TEST_CASE("and a planted symmetric prior", "[variational]") {
  const std::vector<double> means = mean_logs_of_draws(std::vector(500, 0.07), 100);
  CHECK(fit_symmetric_dirichlet(std::accumulate(means.begin(), means.end(), 0.0) / 500, 500, 0.9) ==
        Approx(0.07).epsilon(0.03));
}

}  // namespace adlda
