// The oracle enumerates the joint p(w, z), and shares no code with the samplers.
#include <cmath>

#include "gibbs/sampler_rig.h"

#include "support/catch.h"

namespace adlda {
namespace {

const WordIds tiny_corpus{{0, 0, 1}, {1, 2}};
const Priors tiny_priors{{0.3, 0.9}, 0.25};  // Unequal alpha exposes swaps.
constexpr std::size_t tiny_words = 3;
constexpr std::size_t num_states = 32;
constexpr int num_chains = 20'000;
constexpr int tiny_sweeps = 20;
constexpr double significance = 1e-4;

/// Bit i of a state is token i's topic. `word_prior(w, k)` is beta.
template <class WordPrior>
std::vector<double> enumerate_posterior(const Priors& priors, WordPrior word_prior) {
  std::vector<double> weights;
  for (std::size_t state = 0; state < num_states; ++state) {
    std::array<std::array<double, tiny_words>, 2> word_counts{};
    double log_joint = 0;
    std::size_t bits = state;
    for (const auto& words : tiny_corpus) {
      std::array<double, 2> topic_counts{};
      for (const std::size_t word : words) {
        ++topic_counts.at(bits % 2);
        ++word_counts.at(bits % 2).at(word);
        bits /= 2;
      }
      for (const std::size_t k : {0, 1}) log_joint += std::lgamma(topic_counts.at(k) + priors.alpha[k]);
    }
    for (const std::size_t k : {0, 1}) {
      double total = 0;
      for (std::size_t word = 0; word < tiny_words; ++word) {
        log_joint += std::lgamma(word_counts.at(k).at(word) + word_prior(word, k));
        total += word_counts.at(k).at(word) + word_prior(word, k);
      }
      log_joint -= std::lgamma(total);
    }
    weights.push_back(std::exp(log_joint));
  }
  return normalised(weights);
}

std::vector<double> enumerate_posterior(const Priors& priors) {
  return enumerate_posterior(priors, [&](std::size_t, std::size_t) { return priors.beta; });
}

std::size_t state_of(const Tokens& tokens) {
  std::size_t state = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) state |= to_index(tokens[i].topic) << i;
  return state;
}

/// One long chain, looked at so seldom that its states are as good as independent.
std::vector<int> visit_states(Simd simd, std::size_t longest_short, WeightedCounts word_prior = {}) {
  SamplerRig rig(tiny_corpus, tiny_words, tiny_priors, longest_short);
  std::vector<int> observed(num_states);
  for (int sweep = 1; sweep <= num_chains * tiny_sweeps; ++sweep) {
    rig.sample(simd, combine(sweep), word_prior);
    rig.merge();
    if (sweep % tiny_sweeps == 0) ++observed.at(state_of(rig.tokens()));
  }
  return observed;
}

}  // namespace

TEST_CASE("each kernel samples the enumerated posterior on each instruction set", "[draws]") {
  const Simd simd = GENERATE(from_range(supported_simd()));
  const std::size_t longest_short = GENERATE(8, 0, 2);  // All short, all long, one of each.
  CAPTURE(name_of(simd), longest_short);
  CHECK(chi_square_p(visit_states(simd, longest_short), enumerate_posterior(tiny_priors)) > significance);
}

TEST_CASE("kept counts act as an addition to beta", "[draws]") {
  ModelCounts earlier(2);
  earlier.add_word(std::vector<TopicCount>{{topic_at(0), 3}});
  earlier.add_word(std::vector<TopicCount>{{topic_at(0), 0.5}, {topic_at(1), 2}});
  const auto posterior = enumerate_posterior(tiny_priors, [&](std::size_t word, std::size_t k) {
    return tiny_priors.beta + 0.5 * earlier.at(word_at(word), topic_at(k));
  });
  CHECK(chi_square_p(visit_states(supported_simd().back(), 2, {&earlier, 0.5}), posterior) > significance);
}

TEST_CASE("the reference passes that test, and a wrong conditional fails it", "[draws]") {
  const Tokens start{{0, word_at(0), {}},
                     {0, word_at(0), {}},
                     {0, word_at(1), {}},
                     {1, word_at(1), {}},
                     {1, word_at(2), {}}};
  RandomStream random(1);
  std::vector<int> right(num_states);
  std::vector<int> wrong(num_states);
  for (int chain = 0; chain < num_chains; ++chain) {
    ReferenceSampler sampler(start, 2, tiny_words, tiny_priors);
    Tokens mistaken = start;
    for (int sweep = 0; sweep < tiny_sweeps; ++sweep) {
      sampler.sweep(random);
      for (auto& token : mistaken) {
        // The classic slip: the token is not taken out of the counts, so its copy is drawn.
        Tokens with_copy = mistaken;
        with_copy.push_back(token);
        token.topic = topic_at(
            random.uniform() < ReferenceSampler(with_copy, 2, tiny_words, tiny_priors).conditional(5)[0] ? 0
                                                                                                         : 1);
      }
    }
    ++right.at(state_of(sampler.tokens()));
    ++wrong.at(state_of(mistaken));
  }
  CHECK(chi_square_p(right, enumerate_posterior(tiny_priors)) > significance);
  CHECK(chi_square_p(wrong, enumerate_posterior(tiny_priors)) < 1e-9);
}

}  // namespace adlda
