
#include "gibbs/sampler_rig.h"

#include "support/catch.h"

namespace adlda {
namespace {

constexpr double least_p = 1e-4;

struct DrawCase {
  std::size_t topics;
  std::size_t length;
  std::size_t longest_short;
  double beta = 0.05;
  std::size_t copies_elsewhere = 40;  // Of each word, on other shards.
  std::size_t repeats = 3;
};

/// One document in which word 0 occurs once and word 2 `repeats` times, with random topics, beside other
/// shards' tokens.
struct DrawScene {
  static constexpr std::size_t num_words = 3;

  explicit DrawScene(const DrawCase& draw) {
    RandomStream random(draw.topics + draw.length);
    // Most tokens crowd into the last topics, which lie in the vectors' tails.
    const auto some_topic = [&] {
      return topic_at(draw.topics - 1 - random.below(random.below(2) == 0 ? draw.topics : 3));
    };
    for (std::size_t k = 0; k < draw.topics; ++k)
      priors.alpha.push_back((1 + 9 * random.uniform()) / static_cast<double>(draw.topics));
    priors.beta = draw.beta;
    for (std::size_t i = 0; i < draw.length; ++i) {
      words.push_back(i == 0 ? 0 : i + draw.repeats < draw.length ? 1 : 2);
      own.push_back({0, word_at(words.back()), some_topic()});
    }
    for (std::size_t i = 0; i < num_words * draw.copies_elsewhere; ++i)
      elsewhere.push_back({1, word_at(i % num_words), some_topic()});
    for (std::size_t k = 0; k < draw.topics; ++k) elsewhere.push_back({1, word_at(1), topic_at(k)});
  }

  std::vector<double> conditional(Tokens tokens, std::size_t index) const {
    tokens.insert(tokens.end(), elsewhere.begin(), elsewhere.end());
    return ReferenceSampler(tokens, 2, num_words, priors).conditional(index);
  }

  Priors priors;
  std::vector<std::size_t> words;
  Tokens own;
  Tokens elsewhere;
};

/// The first token of a sweep has a known conditional. So has the last, given where all the others ended up,
/// and it shows whether the sampler kept its sums right on the way; its draws are tested by their quantiles.
void check_draws(const DrawCase& draw, Simd simd, int num_draws) {
  CAPTURE(draw.topics, draw.length, draw.longest_short, draw.beta, name_of(simd));
  const DrawScene scene(draw);
  SamplerRig rig({scene.words}, DrawScene::num_words, scene.priors, draw.longest_short);
  rig.count(scene.own);
  rig.count(scene.elsewhere);
  RandomStream random(3);
  std::vector<int> first(draw.topics);
  std::vector<int> last_quantiles(10);
  for (int i = 0; i < num_draws; ++i) {
    rig.assign(scene.own);
    rig.sample(simd, combine(i));
    const Tokens drawn = rig.tokens();
    ++first.at(to_index(drawn[0].topic));
    if (i % 4 != 0) continue;
    const std::vector<double> last = scene.conditional(drawn, drawn.size() - 1);
    const std::size_t topic = to_index(drawn.back().topic);
    const double quantile =
        std::accumulate(last.begin(), last.begin() + topic, 0.0) + random.uniform() * last.at(topic);
    ++last_quantiles.at(std::min<std::size_t>(9, static_cast<std::size_t>(10 * quantile)));
  }
  CHECK(chi_square_p(first, scene.conditional(scene.own, 0)) > least_p);
  CHECK(chi_square_p(last_quantiles, std::vector(10, 0.1)) > least_p);
}

}  // namespace

TEST_CASE("single draws follow the exact conditional in short and long documents", "[draws]") {
  const Simd simd = GENERATE(from_range(supported_simd()));
  const std::size_t topics = GENERATE(7, 100, 1001);
  check_draws({topics, 5, 8}, simd, 12'000);
  check_draws({topics, 43, 48}, simd, 12'000);
  check_draws({topics, 43, 0}, simd, 12'000);
  check_draws({topics, 260, 0}, simd, 3000);
}

TEST_CASE("so they do in deeper trees and longer documents", "[draws]") {
  const Simd simd = supported_simd().back();
  check_draws({1025, 20, 24}, simd, 8000);
  check_draws({max_topics, 20, 24}, simd, 300);
  check_draws({100, 300, 304}, simd, 3000);
  check_draws({7, 65'540, 0}, simd, 200);
}

TEST_CASE("and for a word that is walked so often that it moves into the tree", "[draws]") {
  const std::size_t topics = GENERATE(100, 1001);
  const std::size_t longest_short = GENERATE(0, 120);
  check_draws({topics, 120, longest_short, 0.05, 40, 100}, supported_simd().back(), 6000);
}

TEST_CASE("and for a word's only token under a tiny beta, where sums cancel", "[draws]") {
  const Simd simd = GENERATE(from_range(supported_simd()));
  const std::size_t longest_short = GENERATE(0, 24);
  check_draws({100, 20, longest_short, 1e-10, 0}, simd, 8000);
}

TEST_CASE("topic totals past 2^32 keep their meaning", "[draws]") {
  SamplerRig rig({{0}}, 1, {{1, 1}, 1}, 8);
  const Tokens start{{0, word_at(0), topic_at(0)}};
  rig.count(start);
  rig.counts().topic_totals = {std::int64_t{1} << 33, std::int64_t{3} << 33};
  std::vector<int> observed(2);
  for (int i = 0; i < 4000; ++i) {
    rig.assign(start);
    rig.sample(supported_simd().back(), combine(i));
    ++observed.at(to_index(rig.tokens()[0].topic));
  }
  CHECK(chi_square_p(observed, std::vector{0.75, 0.25}) > least_p);
}

}  // namespace adlda
