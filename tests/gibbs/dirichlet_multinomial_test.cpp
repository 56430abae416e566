#include "gibbs/dirichlet_multinomial.h"

#include <cmath>

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

/// `length` draws from a Polya urn, which makes a Dirichlet-multinomial sample without any Dirichlet.
std::vector<std::size_t> draw_from_urn(std::vector<double> urn, std::size_t length, RandomStream& random) {
  std::vector<std::size_t> drawn;
  for (double total = std::accumulate(urn.begin(), urn.end(), 0.0); drawn.size() < length; ++total) {
    std::size_t colour = 0;
    for (double rest = random.uniform() * total; colour + 1 < urn.size() && (rest -= urn[colour]) >= 0;)
      ++colour;
    ++urn[colour];
    drawn.push_back(colour);
  }
  return drawn;
}

}  // namespace

TEST_CASE("Minka's fixed point recovers a planted alpha from short and long documents", "[gibbs]") {
  const std::vector<double> planted{0.05, 0.3, 1.2};
  RandomStream random(1);
  WordIds documents;
  for (int d = 0; d < 6000; ++d) documents.emplace_back(1 + random.below(150), 0);
  std::vector<Shard> shards;
  Assignments assignments(shards.emplace_back(documents_of(documents), Tiling{1, 3}, 40));
  for (std::size_t d = 0; d < documents.size(); ++d)
    std::ranges::transform(draw_from_urn(planted, documents[d].size(), random), assignments.of(d).begin(),
                           topic_at);
  assignments.store();

  Alone alone;
  const DocumentHistograms histograms =
      tally_counts(shards, TopicWordCounts({1, 3}), alone.workers()).documents;
  std::vector<double> alpha(3, 0.1);
  for (int round = 0; round < 20; ++round) improve_alpha(histograms, alpha);
  for (std::size_t k = 0; k < 3; ++k) CHECK(alpha[k] == Approx(planted[k]).epsilon(0.06));
}

TEST_CASE("and a planted beta", "[gibbs]") {
  RandomStream random(2);
  TopicWordCounts counts({300, 100});
  std::vector<int> matrix(300 * 100);
  for (std::size_t k = 0; k < 100; ++k) {
    for (const std::size_t word : draw_from_urn(std::vector(300, 0.08), 1000, random))
      ++matrix[word * 100 + k];
    counts.topic_totals[k] = 1000;
  }
  for (std::size_t key = 0; key < matrix.size(); ++key) {
    if (matrix[key] > 0)
      counts.tiles[0].push_back({static_cast<std::uint16_t>(key), static_cast<std::int16_t>(matrix[key])});
  }
  Alone alone(2);
  const Histogram cells = tally_counts({}, counts, alone.workers()).cells;
  double beta = 0.01;
  for (int round = 0; round < 10; ++round) improve_beta(counts, cells, beta);
  CHECK(beta == Approx(0.08).epsilon(0.05));
}

}  // namespace adlda
