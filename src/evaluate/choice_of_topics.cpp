#include "evaluate/choice_of_topics.h"

namespace adlda {
namespace {

/// The cosine at which a topic counts as found by another run.
constexpr double found_again_cosine = 0.7;
/// Below 1, since the count creeps up past the right K, as extra topics split those that a seed had merged.
constexpr double enough_of_the_most = 0.7;

}  // namespace

std::size_t count_good_topics(const TopicModel& model, std::span<const Coherence> scores,
                              std::span<const TopicVectors> others) {
  std::vector<bool> is_duplicate(model.num_topics());
  for (const std::vector<std::size_t>& group : review_topics(model, scores).duplicates) {
    for (const std::size_t topic : std::span(group).subspan(1)) is_duplicate[topic] = true;
  }
  const TopicVectors ours(model);
  std::size_t count = 0;
  for (std::size_t topic = 0; topic < model.num_topics(); ++topic) {
    if (scores[topic].npmi <= 0 || is_duplicate[topic]) continue;
    const auto has_it = [&](const TopicVectors& other) {
      return std::ranges::any_of(ours.cosines(topic, other),
                                 [](const auto& entry) { return entry.second >= found_again_cosine; });
    };
    count += std::ranges::any_of(others, has_it) ? 1 : 0;
  }
  return count;
}

ChoiceOfTopics choose_topics(std::vector<TopicsTrial> trials) {
  std::ranges::sort(trials, {}, &TopicsTrial::topics);
  const TopicsTrial most = std::ranges::max(trials, {}, &TopicsTrial::good_topics);
  if (most.good_topics == 0)
    return {most.topics,
            "no K gives a topic that is coherent, distinct and found again under another seed, so this is "
            "only the smallest"};
  const TopicsTrial chosen = *std::ranges::find_if(trials, [&](TopicsTrial trial) {
    return static_cast<double>(trial.good_topics) >=
           enough_of_the_most * static_cast<double>(most.good_topics);
  });
  return {chosen.topics,
          fmt::format("{} of its topics are coherent, distinct and found again under another seed; no "
                      "smaller K has {:.0f}% of the most that any has ({}){}",
                      chosen.good_topics, 100 * enough_of_the_most, most.good_topics,
                      chosen.topics == trials.back().topics ? ", and a larger one may have more" : "")};
}

}  // namespace adlda
