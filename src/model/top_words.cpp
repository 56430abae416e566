#include "model/top_words.h"

#include <fmt/ranges.h>

#include <cmath>

#include "model/word_weights.h"

#include "base/private_data.h"

namespace adlda {
namespace {

/// Pads lists shorter than `limit` with words of count 0, in byte order.
void fill_with_unused_words(TopWords& top, const Vocabulary& words, std::size_t limit) {
  std::vector<WordId> first_words;
  for (std::vector<WordId>& list : top) {
    if (list.size() == limit) continue;
    if (first_words.empty()) {
      for (std::size_t word = 0; word < words.size(); ++word) first_words.push_back(word_at(word));
      std::partial_sort(first_words.begin(), first_words.begin() + static_cast<std::ptrdiff_t>(limit),
                        first_words.end(), [&](WordId a, WordId b) { return words[a] < words[b]; });
    }
    std::vector<WordId> used = list;
    std::ranges::sort(used);
    for (auto word = first_words.begin(); list.size() < limit; ++word) {
      if (!std::ranges::binary_search(used, *word)) list.push_back(*word);
    }
  }
}

}  // namespace

ShownCounts::ShownCounts(Algorithm algorithm, Rows rows, std::size_t num_topics, const Workers* workers)
    : rows_(std::move(rows)) {
  if (algorithm != Algorithm::mixture) return;
  weights_ =
      informativeness_weights(rows_, num_topics, workers != nullptr ? std::optional(*workers) : std::nullopt);
  // The full weight would bring rare words to the top.
  for (float& weight : weights_) weight = std::sqrt(weight);
  scales_.resize(num_topics);
  std::vector<double> weighted(num_topics);
  rows_([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      scales_[to_index(cell.topic)] += cell.count;
      weighted[to_index(cell.topic)] += cell.count * weights_[to_index(word)];
    }
  });
  for (std::size_t topic = 0; topic < num_topics; ++topic)
    scales_[topic] /= weighted[topic] > 0 ? weighted[topic] : 1;
}

void ShownCounts::for_each_row(const RowVisitor& visit) const {
  if (weights_.empty()) return rows_(visit);
  std::vector<TopicCount> scaled;
  rows_([&](WordId word, std::span<const TopicCount> row) {
    scaled.assign(row.begin(), row.end());
    for (TopicCount& cell : scaled) cell.count *= factor(word, cell.topic);
    visit(word, scaled);
  });
}

TopWords find_top_words(const Rows& for_each_row, const Vocabulary& words, std::size_t num_topics,
                        std::size_t limit) {
  limit = std::min(limit, words.size());
  const auto better = [&](const Term& a, const Term& b) {
    return a.weight != b.weight ? a.weight > b.weight : words[a.word] < words[b.word];
  };
  std::vector<std::vector<Term>> heaps(num_topics);  // Each has its worst word in front.
  std::vector<double> entry_counts(num_topics);
  for_each_row([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      if (cell.count < entry_counts[to_index(cell.topic)]) continue;
      std::vector<Term>& heap = heaps[to_index(cell.topic)];
      heap.push_back({word, cell.count});
      std::push_heap(heap.begin(), heap.end(), better);
      if (heap.size() <= limit) continue;
      std::pop_heap(heap.begin(), heap.end(), better);
      heap.pop_back();
      entry_counts[to_index(cell.topic)] = heap.front().weight;
    }
  });
  TopWords top(num_topics);
  for (std::size_t topic = 0; topic < num_topics; ++topic) {
    std::sort_heap(heaps[topic].begin(), heaps[topic].end(), better);
    for (const Term& term : heaps[topic]) top[topic].push_back(term.word);
  }
  fill_with_unused_words(top, words, limit);
  return top;
}

TopWords find_top_words(const TopicModel& model, std::size_t limit) {
  return find_top_words(ShownCounts(model).rows(), model.lexicon.words, model.num_topics(), limit);
}

WordLists spelt_out(const TopWords& top, const Vocabulary& words) {
  WordLists lists(top.size());
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    for (const WordId word : top[topic]) lists[topic].emplace_back(words[word]);
  }
  return lists;
}

namespace {

/// Each word is masked by itself, since numbers that only happen to be neighbours are no phone number.
std::string name_from(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), without_private);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace

std::vector<std::string> topic_names(const TopicModel& model) {
  constexpr std::size_t words_in_name = 3;
  // Ranks words by p(word | topic) p(topic | word).
  const Rows distinctive = [&](const RowVisitor& visit) {
    std::vector<TopicCount> scaled;
    model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
      double count = 0;
      for (const TopicCount& cell : row) count += cell.count;
      scaled.assign(row.begin(), row.end());
      for (TopicCount& cell : scaled) cell.count *= count > 0 ? cell.count / count : 0;
      visit(word, scaled);
    });
  };
  const Vocabulary& words = model.lexicon.words;
  std::vector<std::string> names;
  for (const auto& list :
       spelt_out(find_top_words(distinctive, words, model.num_topics(), words_in_name), words)) {
    const CuratedTopic& curated = model.curation.of(names.size());
    names.push_back(!curated.name.empty() ? curated.name
                    : curated.merged_into ? fmt::format("(merged into {})", to_index(*curated.merged_into))
                    : model.counts.topic_totals()[names.size()] == 0 ? "(empty)"
                                                                     : name_from(list));
  }
  return names;
}

std::vector<TopicSummary> summarize_topics(const TopicModel& model, std::size_t num_words) {
  const TopWords top = num_words > 0 ? find_top_words(model, num_words) : TopWords(model.num_topics());
  const WordLists words = spelt_out(top, model.lexicon.words);
  const std::vector<double> shares = model.topic_shares();
  const std::vector<std::string> names = topic_names(model);
  const ShownCounts shown(model);
  std::vector<TopicSummary> topics;
  for (std::size_t k = 0; k < top.size(); ++k) {
    topics.push_back({names[k], model.curation.of(k), shares[k], model.priors.alpha[k], words[k], {}});
    for (const WordId word : top[k])
      topics[k].probabilities.push_back(shown.probability(model, word, topic_at(k)));
  }
  return topics;
}

}  // namespace adlda
