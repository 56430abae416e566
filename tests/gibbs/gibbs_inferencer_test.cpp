#include "gibbs/gibbs_inferencer.h"

#include "support/catch.h"
#include "support/enumerated_mix.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("inference agrees with the enumerated posterior mean", "[gibbs]") {
  const std::size_t topics = GENERATE(3, 100);  // The larger has sparse rows, and mostly empty topics.
  TopicModel model;
  model.priors = {std::vector(topics, 0.002), 0.2};
  std::ranges::copy(std::array{0.3, 0.8, 0.1}, model.priors.alpha.begin());
  model.counts = ModelCounts(topics);
  const std::vector<std::vector<TopicCount>> rows{{{topic_at(0), 5}, {topic_at(1), 1.5}},
                                                  {{topic_at(0), 1}, {topic_at(1), 4}, {topic_at(2), 2}},
                                                  {{topic_at(2), 6}}};
  for (const auto& row : rows) {
    model.lexicon.add(std::to_string(model.lexicon.size()), 1);
    model.counts.add_word(row);
  }

  // The document is 0 0 2 for the larger K, so that all K^3 assignments can be listed.
  const std::vector<std::size_t> words =
      topics == 3 ? std::vector<std::size_t>{0, 0, 1, 2, 2} : std::vector<std::size_t>{0, 0, 2};
  const std::vector<double> expected = enumerated_mix(model, words);
  const std::vector<Term> terms = terms_of_words(words);
  // One long run, and the mean of many of the default's short ones, which must not lean towards their start.
  for (const auto& [schedule, seeds] :
       {std::pair(InferenceSchedule{3, 10, 60'000, 0}, 1), std::pair(InferenceSchedule{}, 1000)}) {
    const auto inferencer_for = [&, chosen = schedule](int seed) {
      return make_gibbs_inferencer(model, chosen, seed);
    };
    std::vector<double> sums(topics);
    for (int seed = 0; seed < seeds; ++seed) {
      for (const TopicCount cell : inferencer_for(seed)->infer(terms).listed)
        sums[to_index(cell.topic)] += cell.count;
    }
    CHECK_THAT(normalised(sums), Catch::Matchers::Approx(expected).margin(0.005));
  }
}

}  // namespace adlda
