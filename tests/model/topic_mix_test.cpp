#include "model/topic_mix.h"

#include <numeric>
#include <random>

#include "support/catch.h"

namespace adlda {

TEST_CASE("a sparse mix is the dense posterior mean, under any merges and hiding", "[model]") {
  std::mt19937 random(GENERATE(range(0, 60)));
  const auto fraction = [&] { return std::uniform_real_distribution(0.001, 1.0)(random); };
  const std::size_t topics = 4 + random() % 20;
  std::vector<double> alpha(topics);
  std::ranges::generate(alpha, fraction);
  Curation curation;
  for (std::size_t topic = 2; topic < topics; ++topic) {
    if (random() % 8 == 0) curation.topics[topic].merged_into = topic_at(random() % 2);
    if (random() % 8 == 0) curation.topics[topic - 1].is_hidden = !curation.of(topic - 1).merged_into;
  }

  ExpectedCounts counts{{}, fraction()};
  std::vector<double> expected = alpha;
  for (double& share : expected)
    share *= 1 + counts.unplaced / std::accumulate(alpha.begin(), alpha.end(), 0.0);
  for (std::size_t topic = topics; topic-- > 0;) {
    if (random() % 3 == 0)
      expected[topic] += counts.listed.emplace_back(TopicCount{topic_at(topic), 2 * fraction()}).count;
  }
  const double sum = std::accumulate(expected.begin(), expected.end(), 0.0);
  for (double& share : expected) share /= sum;
  curation.apply(expected);

  const MixPrior prior(alpha, curation);
  const TopicMix mix = prior.mix_of(counts);
  CHECK_THAT(mix.dense(), Catch::Matchers::Approx(expected));
  for (const double min_share : {0.0, 0.05, 0.2, 1.1}) {
    std::vector<std::size_t> order(topics);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::size_t topic) { return expected[topic]; });
    std::erase_if(order, [&, largest = order[0]](std::size_t topic) {
      return topic != largest && (expected[topic] < min_share || !curation.is_shown(topic));
    });
    CHECK(std::ranges::equal(mix.largest(min_share), order, {}, &TopicShare::topic));
  }
}

TEST_CASE("the tiniest counts still make a mix", "[model]") {
  const MixPrior none(std::vector<double>(2), {});
  CHECK(none.mix_of({{{topic_at(1), 1e-320}}}).dense() == std::vector{0.0, 1.0});
}

}  // namespace adlda
