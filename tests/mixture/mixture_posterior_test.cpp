#include <cmath>

#include "counts/document_changes.h"
#include "counts/merge.h"
#include "mixture/mixture_sampler.h"
#include "mixture/reference_mixture.h"
#include "model/word_weights.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

// The oracle enumerates the joint p(w, z), and shares no code with the samplers.
const WordIds few_documents{{0, 1}, {1, 2}, {0, 1, 3}};
constexpr std::size_t few_words = 4;
const MixturePriors weak_priors{0.7, 0.3};
constexpr double mixture_significance = 1e-4;

/// Digit d of a state, in base K, is document d's topic.
std::vector<double> mixture_posterior(std::size_t num_topics, std::span<const float> weights,
                                      WeightedCounts prior) {
  std::vector<double> joint;
  for (std::size_t state = 0; state < num_topics * num_topics * num_topics; ++state) {
    std::vector<double> sizes(num_topics);
    std::vector<std::array<double, few_words>> counts(num_topics);
    std::size_t digits = state;
    for (const auto& words : few_documents) {
      ++sizes[digits % num_topics];
      for (const std::size_t word : words) ++counts[digits % num_topics].at(word);
      digits /= num_topics;
    }
    double log_joint = 0;
    for (std::size_t k = 0; k < num_topics; ++k) {
      double mass = 0;
      for (std::size_t word = 0; word < few_words; ++word) {
        const double count = counts[k].at(word) + weak_priors.word + prior.at(word_at(word), topic_at(k));
        log_joint += weights[word] * std::lgamma(count);
        mass += weights[word] * count;
      }
      log_joint += std::lgamma(sizes[k] + weak_priors.size) - std::lgamma(mass);
    }
    joint.push_back(std::exp(log_joint));
  }
  return normalised(joint);
}

/// One shard under the tuned sampler, with the real merge.
struct MixtureRig {
  MixtureRig(const WordIds& words, Tiling tiling, std::vector<TopicId> start, double margin)
      : documents(documents_of(words)), counts(tiling), topics(std::move(start)), sampler(margin) {
    merge(std::vector(topics.size(), topic_at(tiling.num_topics)));
  }

  void merge(std::span<const TopicId> before) {
    const CountChanges changes = document_changes(documents, before, topics, counts.tiling);
    merger.merge({&changes, 1}, counts);
  }

  void sweep(std::uint64_t seed, std::span<const float> weights, WeightedCounts prior = {}) {
    std::vector<std::int64_t> sizes(counts.tiling.num_topics);
    for (const TopicId topic : topics) ++sizes[to_index(topic)];
    const std::vector<TopicId> before = topics;
    const RowsOf counts_of = [&](const WordTest& wanted) {
      return sum_of_rows(std::bind_front(&TopicWordCounts::for_each_row_of, &counts, wanted), prior);
    };
    const std::vector<double> masses =
        topic_masses(counts_of, weights, weak_priors.word, sizes.size(), alone.workers());
    sampler.sample({counts_of(nullptr), sizes, weights, weak_priors, {}, masses}, seed, documents, topics);
    merge(before);
  }

  Alone alone;
  Merger merger{MergeMethod::sparse, alone.workers()};
  Documents documents;
  TopicWordCounts counts;
  std::vector<TopicId> topics;
  MixtureSampler sampler;
};

std::size_t mixture_state(std::span<const TopicId> topics, std::size_t num_topics) {
  return to_index(topics[0]) + num_topics * (to_index(topics[1]) + num_topics * to_index(topics[2]));
}

std::vector<int> visit_mixture_states(std::size_t num_topics, std::span<const float> weights, double margin,
                                      WeightedCounts prior = {}) {
  constexpr int thinning = 4;
  MixtureRig rig(few_documents, {few_words, num_topics}, std::vector<TopicId>(3), margin);
  std::vector<int> observed(num_topics * num_topics * num_topics);
  for (int sweep = 1; sweep <= 15'000 * thinning; ++sweep) {
    rig.sweep(combine(sweep), weights, prior);
    if (sweep % thinning == 0) ++observed.at(mixture_state(rig.topics, num_topics));
  }
  return observed;
}

const std::vector<float> equal_weights{1, 1, 1, 1};
const std::vector<float> unequal_weights{1.5F, 0.25F, 0.75F, 2};

}  // namespace

TEST_CASE("the mixture samples the enumerated posterior", "[mixture]") {
  const std::vector<float> weights = GENERATE(equal_weights, unequal_weights);
  const std::size_t num_topics = GENERATE(3, 12);  // Dense rows, and sparse ones.
  const double margin = GENERATE(5, -3);           // The second leaves most draws to rejection.
  CAPTURE(weights, num_topics, margin);
  CHECK(chi_square_p(visit_mixture_states(num_topics, weights, margin),
                     mixture_posterior(num_topics, weights, {})) > mixture_significance);
}

TEST_CASE("the mixture honours prior counts, and the test tells other weights and priors apart",
          "[mixture]") {
  ModelCounts seeds(3);
  seeds.add_word(std::vector<TopicCount>{{topic_at(0), 2}});
  seeds.add_word(std::vector<TopicCount>{{topic_at(1), 0.5}, {topic_at(2), 1}});
  const std::vector<int> observed = visit_mixture_states(3, unequal_weights, 5, {&seeds, 1});
  CHECK(chi_square_p(observed, mixture_posterior(3, unequal_weights, {&seeds, 1})) > mixture_significance);
  CHECK(chi_square_p(observed, mixture_posterior(3, equal_weights, {&seeds, 1})) < 1e-9);
  CHECK(chi_square_p(observed, mixture_posterior(3, unequal_weights, {})) < 1e-9);
}

TEST_CASE("the mixture's reference gives the enumerated conditional", "[mixture]") {
  const std::vector<double> posterior = mixture_posterior(3, unequal_weights, {});
  const std::vector<TopicId> topics{topic_at(0), topic_at(1), topic_at(2)};
  const std::size_t state = mixture_state(topics, 3);
  const std::vector<double> expected =
      normalised({posterior[state], posterior[state + 1], posterior[state + 2]});
  const std::vector<double> found =
      reference_mixture_conditional(few_documents, topics, 0, unequal_weights, weak_priors, 3);
  for (std::size_t k = 0; k < 3; ++k) CHECK(std::abs(found[k] - expected[k]) < 1e-9);
}

TEST_CASE("among many topics the tuned mixture draws as its reference does", "[mixture]") {
  constexpr std::size_t num_topics = 40;
  WordIds documents = themed_documents(120, 6, 10, 6, 1);
  for (auto& words : documents) {
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
  }
  RandomStream random(2);
  std::vector<TopicId> topics(documents.size());
  for (TopicId& topic : topics) topic = topic_at(random.below(num_topics));
  std::vector<float> weights(60);
  for (float& weight : weights) weight = 0.1F + random.uniform_float();

  const MixtureRig rig(documents, {weights.size(), num_topics}, topics, 0);
  std::vector<std::int64_t> sizes(num_topics);
  for (const TopicId topic : topics) ++sizes[to_index(topic)];
  const std::vector<double> masses = topic_masses(
      std::bind_front(&TopicWordCounts::for_each_row, &rig.counts), weights, weak_priors.word, num_topics);
  MixtureSampler sampler(-2);
  for (std::size_t document = 0; document < 4; ++document) {
    const Documents alone = documents_of({documents[document]});
    const WordTest is_own = [&](WordId word) {
      return std::ranges::count(documents[document], to_index(word)) > 0;
    };
    const MixtureInput input{std::bind_front(&TopicWordCounts::for_each_row_of, &rig.counts, is_own),
                             sizes,
                             weights,
                             weak_priors,
                             {},
                             masses};
    std::vector<int> observed(num_topics);
    for (int draw = 0; draw < 5000; ++draw) {
      TopicId topic = topics[document];
      sampler.sample(input, combine(document, draw), alone, {&topic, 1});
      ++observed[to_index(topic)];
    }
    CHECK(chi_square_p(observed, reference_mixture_conditional(documents, topics, document, weights,
                                                               weak_priors, num_topics)) >
          mixture_significance);
  }
}

TEST_CASE("weights and masses that threads share out are those of one pass", "[mixture]") {
  constexpr std::size_t num_topics = 700;  // The words then fill several tiles.
  constexpr std::size_t num_words = 400;
  RandomStream random(3);
  WordIds documents(3000);
  std::vector<TopicId> topics;
  for (auto& words : documents) {
    words = {random.below(10), 10 + random.below(num_words - 10)};
    topics.push_back(topic_at(random.below(num_topics)));
  }
  const TopicWordCounts counts = MixtureRig(documents, {num_words, num_topics}, topics, 0).counts;
  const Rows all = std::bind_front(&TopicWordCounts::for_each_row, &counts);
  const RowsOf some = [&](const WordTest& wanted) {
    return std::bind_front(&TopicWordCounts::for_each_row_of, &counts, wanted);
  };

  Alone shared(GENERATE(1, 3));
  const std::vector<float> weights = informativeness_weights(all, num_topics);
  CHECK(weights == informativeness_weights(some, num_words,
                                           {counts.topic_totals.begin(), counts.topic_totals.end()},
                                           shared.workers()));
  const std::vector<double> expected = topic_masses(all, weights, 0.1, num_topics);
  const std::vector<double> masses = topic_masses(some, weights, 0.1, num_topics, shared.workers());
  for (std::size_t k = 0; k < num_topics; ++k) REQUIRE(std::abs(masses[k] - expected[k]) < 1e-5);
}

TEST_CASE("a word that every topic has tells nothing, and the weights' mean is 1", "[mixture]") {
  ModelCounts counts(2);
  counts.add_word(std::vector<TopicCount>{{topic_at(0), 50}, {topic_at(1), 50}});
  counts.add_word(std::vector<TopicCount>{{topic_at(0), 50}});
  counts.add_word(std::vector<TopicCount>{{topic_at(1), 50}});
  const std::vector<float> weights = informativeness_weights(counts.rows(), 2);
  CHECK(weights[0] < 0.001);
  CHECK(std::abs(weights[1] - 2) < 0.001);
  CHECK(weights[1] == weights[2]);
}

}  // namespace adlda
