#include "categories/background.h"

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/random.h"

namespace adlda {
namespace {

constexpr std::size_t min_posts_of_group = 10;

/// Returns `counts[topic]` words of each topic, in random order. They are drawn at even steps through the
/// topic's tokens, which takes one pass over the model.
std::vector<std::vector<WordId>> draw_words(const ModelCounts& model, std::span<const std::size_t> counts,
                                            RandomStream& random) {
  std::vector<std::vector<WordId>> words(counts.size());
  std::vector<double> passed(counts.size(), 0.5);
  model.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      const std::size_t topic = to_index(cell.topic);
      passed[topic] += cell.count / model.topic_totals()[topic] * static_cast<double>(counts[topic]);
      words[topic].resize(static_cast<std::size_t>(passed[topic]), word);
    }
  });
  for (std::vector<WordId>& of_topic : words) random.shuffle(std::span(of_topic));
  return words;
}

}  // namespace

std::vector<GroupTotals> total_background(const Tagger& tagger, const TrainingSet& training) {
  using Groups = std::map<std::pair<std::size_t, std::size_t>, std::vector<const Example*>>;
  Groups groups;
  for (const Example& example : training.unlabelled())
    groups[{tagger.tag(example.features).category.value_or(SIZE_MAX), example.topic}].push_back(&example);
  std::vector<GroupTotals> all;
  // What is left of each tag's posts is joined first, and then all that is still left.
  for (int round = 0; round < 3; ++round) {
    for (const auto& [key, examples] : std::exchange(groups, {})) {
      if (examples.size() >= min_posts_of_group) {
        all.push_back({examples.size(), count_features(examples)});
      } else {
        std::ranges::copy(examples, std::back_inserter(groups[{round == 0 ? key.first : 0, 0}]));
      }
    }
  }
  return all;
}

std::vector<double> shares_beyond_best_label(std::span<const Example> examples, std::size_t num_features) {
  std::map<std::uint32_t, std::vector<const Example*>> by_label;
  for (const Example& example : examples)
    by_label[example.categories.empty() ? UINT32_MAX : example.categories[0]].push_back(&example);
  struct Tally {
    double all = 0;
    double in_best = 0;
    double size_of_best = 0;
  };
  std::vector<Tally> tallies(num_features);
  for (const auto& [label, members] : by_label) {
    std::map<FeatureId, double> counts;
    for (const Example* example : members) {
      for (const Feature feature : example->features) ++counts[feature.id];
    }
    for (const auto& [feature, count] : counts) {
      Tally& tally = tallies[to_index(feature)];
      tally.all += count;
      if (count > tally.in_best && by_label.size() > 1)
        tally = {tally.all, count, static_cast<double>(members.size())};
    }
  }
  std::vector<double> shares;
  shares.reserve(num_features);
  for (const auto [all, in_best, size_of_best] : tallies)
    shares.push_back((all - in_best) / std::max(1.0, static_cast<double>(examples.size()) - size_of_best));
  return shares;
}

std::vector<std::vector<Token>> draw_documents(const TopicModel& model, std::size_t count,
                                               std::span<const std::size_t> lengths) {
  RandomStream random(1);
  std::vector<double> ends = model.topic_shares();
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<std::size_t, std::size_t>> topics_and_lengths(count);
  std::vector<std::size_t> num_words(model.num_topics());
  for (auto& [topic, length] : topics_and_lengths) {
    topic = static_cast<std::size_t>(std::upper_bound(ends.begin(), ends.end() - 1, random.uniform()) -
                                     ends.begin());
    length = lengths[random.below(lengths.size())];
    num_words[topic] += length;
  }
  std::vector<std::vector<WordId>> words = draw_words(model.counts, num_words, random);
  std::vector<std::vector<Token>> documents;
  for (const auto& [topic, length] : topics_and_lengths) {
    std::vector<Token>& document = documents.emplace_back();
    for (; document.size() < length && !words[topic].empty(); words[topic].pop_back())
      document.push_back({model.lexicon.words[words[topic].back()]});
  }
  return documents;
}

void add_loose_features(std::span<Example> drawn, std::span<const double> shares) {
  std::vector<std::vector<std::uint32_t>> owners(shares.size());
  for (std::uint32_t at = 0; at < drawn.size(); ++at) {
    for (const Feature feature : drawn[at].features) owners[to_index(feature.id)].push_back(at);
  }
  RandomStream random(1);
  std::vector<std::size_t> last_given(drawn.size(), SIZE_MAX);
  for (std::size_t feature = 0; feature < shares.size(); ++feature) {
    for (const std::uint32_t owner : owners[feature]) last_given[owner] = feature;
    const auto wanted =
        static_cast<std::size_t>(std::min(1.0, shares[feature]) * static_cast<double>(drawn.size()));
    for (std::size_t given = owners[feature].size(); given < wanted;) {
      const std::size_t at = random.below(drawn.size());
      if (std::exchange(last_given[at], feature) == feature) continue;
      drawn[at].features.push_back({feature_at(feature), 1});
      ++given;
    }
  }
}

std::vector<double> shares_by_idf(const Tagger& earlier, Vocabulary& features) {
  features.extend(earlier.features);
  std::vector<double> shares(features.size());
  for (std::size_t at = 0; at < shares.size(); ++at) {
    if (const auto known = earlier.features.find(features[word_at(at)]))
      shares[at] = std::exp(1 - earlier.idf[to_index(*known)]);
  }
  return shares;
}

}  // namespace adlda
