#include "cvb0/cvb0_inferencer.h"

#include <cmath>
#include <random>

#include "cvb0/cvb0_kernel.h"
#include "cvb0/sparse_cvb0.h"
#include "support/catch.h"
#include "support/enumerated_mix.h"

namespace adlda {
namespace {

/// Word w is mostly in topic w mod K, and a little in up to `others` more.
TopicModel random_model(std::size_t topics, std::size_t words, std::size_t others, std::mt19937& random) {
  TopicModel model;
  model.priors.beta = 0.01;
  for (std::size_t k = 0; k < topics; ++k)
    model.priors.alpha.push_back(0.02 + 0.01 * static_cast<double>(random() % 10));
  model.counts = ModelCounts(topics);
  for (std::size_t word = 0; word < words; ++word) {
    std::vector<TopicCount> row{{topic_at(word % topics), static_cast<double>(100 + random() % 400)}};
    for (std::size_t more = 0; more < others; ++more)
      row.push_back({topic_at(random() % topics), static_cast<double>(1 + random() % 60)});
    collect_row(row);
    model.lexicon.add(std::to_string(word), 1);
    model.counts.add_word(row);
  }
  return model;
}

/// Words whose main topic is one of the first `themes`.
std::vector<std::size_t> random_words(const TopicModel& model, std::size_t length, std::size_t themes,
                                      std::mt19937& random) {
  const std::size_t topics = model.num_topics();
  std::vector<std::size_t> words(length);
  for (std::size_t& word : words)
    word = random() % std::min(themes, topics) + topics * (random() % (model.lexicon.size() / topics));
  return words;
}

/// The plain twin: CVB0 on all topics, in double precision. Returns each topic's share of the tokens.
std::vector<double> plain_cvb0(const TopicModel& model, std::span<const Term> terms) {
  const std::size_t topics = model.num_topics();
  std::vector gamma(terms.size(), std::vector<double>(topics));
  std::vector<double> counts(topics);
  for (std::size_t round = 0; round <= cvb0_passes(total_weight(terms)); ++round) {
    std::vector<double> next(topics);
    for (std::size_t w = 0; w < terms.size(); ++w) {
      double sum = 0;
      for (std::size_t k = 0; k < topics; ++k) {
        const double others = counts[k] - std::min(terms[w].weight, 1.0) * gamma[w][k];
        sum += gamma[w][k] = model.probability(terms[w].word, topic_at(k)) * (model.priors.alpha[k] + others);
      }
      for (std::size_t k = 0; k < topics; ++k) next[k] += terms[w].weight * (gamma[w][k] /= sum);
    }
    counts = next;
  }
  for (double& count : counts) count /= total_weight(terms);
  return counts;
}

/// The share of the tokens that `counts` has in other topics than `expected` has.
double misplaced(const TopicModel& model, const ExpectedCounts& counts, double tokens,
                 std::vector<double> expected) {
  for (const TopicCount& cell : counts.listed) expected[to_index(cell.topic)] -= cell.count / tokens;
  const double per_alpha = counts.unplaced / tokens / model.priors.alpha_sum();
  double sum = 0;
  for (std::size_t k = 0; k < expected.size(); ++k)
    sum += std::abs(expected[k] - per_alpha * model.priors.alpha[k]);
  return sum / 2;
}

}  // namespace

TEST_CASE("CVB0 gives the enumerated posterior of one or two tokens, and comes near it for more", "[cvb0]") {
  std::mt19937 random(1);
  const auto [length, tolerance] =
      GENERATE(table<std::size_t, double>({{1, 2e-3}, {2, 2e-3}, {3, 0.1}, {5, 0.13}}));
  double sum = 0;
  double sum_without_passes = 0;
  constexpr int trials = 40;
  for (int trial = 0; trial < trials; ++trial) {
    const TopicModel model = random_model(2 + trial % 4, 20, 12, random);
    const std::vector<std::size_t> words = random_words(model, length, 5, random);
    const ExpectedCounts counts =
        make_cvb0_inferencer(model, supported_simd().back())->infer(terms_of_words(words));
    sum += misplaced(model, counts, static_cast<double>(length), enumerated_mix(model, words));
    sum_without_passes += misplaced(model, sparse_cvb0(WordTopics(model), terms_of_words(words), 0),
                                    static_cast<double>(length), enumerated_mix(model, words));
  }
  if (length > 1) CHECK(sum < 0.75 * sum_without_passes);
  CHECK(sum / trials < tolerance);
}

TEST_CASE("CVB0 agrees with its plain twin from two words to a book, and on every instruction set",
          "[cvb0]") {
  std::mt19937 random(2);
  const auto [topics, length, themes] =
      GENERATE(table<std::size_t, std::size_t, std::size_t>({{1, 5, 1},
                                                             {2, 2, 2},
                                                             {2, 500, 2},
                                                             {17, 20, 3},
                                                             {100, 100, 5},
                                                             {1000, 2, 1},
                                                             {1000, 20, 2},
                                                             {1000, 500, 30},
                                                             {300, 3000, 200},
                                                             {50, 200'000, 50},
                                                             {20'000, 20, 2}}));
  const TopicModel model = random_model(topics, std::max<std::size_t>(3 * topics, 6000), 4, random);
  std::vector<Term> terms = terms_of_words(random_words(model, length, themes, random));
  if (GENERATE(false, true)) {
    for (Term& term : terms) term.weight *= 0.3;
  }
  INFO(topics << " topics, " << length << " tokens");
  const double tokens = total_weight(terms);
  const std::vector<double> expected = plain_cvb0(model, terms);
  CHECK(misplaced(model, sparse_cvb0(WordTopics(model), terms, cvb0_passes(tokens)), tokens, expected) <
        2e-3);

  const ExpectedCounts counts = make_cvb0_inferencer(model, supported_simd().front())->infer(terms);
  CHECK(misplaced(model, counts, tokens, expected) < 0.03);
  for (const Simd simd : supported_simd()) {
    const ExpectedCounts again = make_cvb0_inferencer(model, simd)->infer(terms);
    CHECK(std::ranges::equal(again.listed, counts.listed, [](const TopicCount& a, const TopicCount& b) {
      return a.topic == b.topic && a.count == b.count;
    }));
  }
}

TEST_CASE("CVB0 finds the one topic that two words share among the thousands that they are in", "[cvb0]") {
  constexpr std::size_t topics = 4001;
  TopicModel model;
  model.priors = {std::vector(topics, 1e-7), 1e-6};
  model.counts = ModelCounts(topics);
  for (std::size_t word = 0; word < 3; ++word) {  // The third fills the topics, and is not in the document.
    std::vector<TopicCount> row{{topic_at(0), word < 2 ? 3.0 : 1000.0}};
    for (std::size_t k = 1; k < topics; ++k) {
      if (word == 2 || k % 2 == word) row.push_back({topic_at(k), word < 2 ? 1.0 : 1000.0});
    }
    model.lexicon.add(std::to_string(word), 1);
    model.counts.add_word(row);
  }
  const std::vector<Term> terms = terms_of_words({0, 1});
  const std::vector<double> expected = plain_cvb0(model, terms);
  REQUIRE(expected[0] > 0.9);
  CHECK(misplaced(model, make_cvb0_inferencer(model, supported_simd().back())->infer(terms), 2, expected) <
        0.03);
}

TEST_CASE("the CVB0 kernel is its plain twin when all topics are candidates", "[cvb0]") {
  std::mt19937 random(3);
  const std::size_t topics = GENERATE(3, 16, 40);
  const TopicModel model = random_model(topics, 200, 6, random);
  const std::vector<Term> terms = terms_of_words(random_words(model, 30, 4, random));
  const std::size_t width = round_up(topics, candidate_group);
  for (const Simd simd : supported_simd()) {
    AlignedVector<float> alpha(width);
    const AlignedVector<float> smoothing(width);
    AlignedVector<float> phi(terms.size() * width);
    AlignedVector<float> gamma(phi.size());
    AlignedVector<float> counts(width);
    std::ranges::copy(model.priors.alpha, alpha.begin());
    std::vector<Cvb0Word> words;
    for (const Term& term : terms) {
      float* const row = &phi[words.size() * width];
      for (std::size_t k = 0; k < topics; ++k)
        row[k] = static_cast<float>(model.probability(term.word, topic_at(k)));
      words.push_back(
          {static_cast<float>(term.weight), std::inner_product(alpha.begin(), alpha.end(), row, 0.0F)});
    }
    cvb0_kernel(simd)({words, width, alpha.data(), smoothing.data(), phi.data(), gamma.data(), counts.data()},
                      cvb0_passes(30));
    const std::vector<double> by_topic(counts.data(), counts.data() + topics);
    CHECK(misplaced(model, ExpectedCounts::from_dense(by_topic), 30, plain_cvb0(model, terms)) < 1e-5);
  }
}

TEST_CASE("CVB0 follows the known words when another has almost no probability", "[cvb0]") {
  TopicModel model;
  model.priors = {{1e-20, 1e-20}, 1e-20};
  model.counts = ModelCounts(2);
  for (const std::vector<TopicCount>& row :
       {std::vector<TopicCount>{{topic_at(0), 1e16}}, {{topic_at(1), 1e16}}, {}}) {
    model.lexicon.add(std::to_string(model.lexicon.size()), 1);
    model.counts.add_word(row);
  }
  const ExpectedCounts counts =
      make_cvb0_inferencer(model, supported_simd().back())->infer(terms_of_words({0, 2}));
  CHECK(misplaced(model, counts, 2, {1, 0}) < 0.3);
}

TEST_CASE("CVB0 accounts for every token under extreme priors and weights, whatever came before", "[cvb0]") {
  std::mt19937 random(4);
  TopicModel model = random_model(GENERATE(2, 700), 2100, 3, random);
  std::ranges::fill(model.priors.alpha, GENERATE(1e-300, 1e-6, max_prior));
  model.priors.beta = GENERATE(1e-300, max_prior);
  model.lexicon.add("in no topic", 1);
  model.counts.add_word({});
  const auto inferencer = make_cvb0_inferencer(model, supported_simd().back());
  for (const double weight : {1e-30, 1.0, 1e9}) {
    const std::vector<Term> terms{{word_at(0), weight}, {word_at(1), weight}, {word_at(2100), weight}};
    const ExpectedCounts counts = inferencer->infer(terms);
    double total = counts.unplaced;
    for (const TopicCount& cell : counts.listed) total += cell.count;
    CHECK(std::abs(total / (3 * weight) - 1) < 1e-3);
    inferencer->infer(terms_of_words(random_words(model, 50, 9, random)));
    CHECK(inferencer->infer(terms).unplaced == counts.unplaced);
  }
}

}  // namespace adlda
