#include "update/pruning.h"

#include <cmath>

namespace adlda {
namespace {

/// Counts of at least this fraction of a topic's largest always stay, which protects small topics.
constexpr double least_share_of_largest = 0.02;

/// By topic, the least count that stays.
std::vector<double> thresholds(const ModelCounts& counts, std::size_t max_cells) {
  double threshold = min_kept_count;
  if (counts.num_cells() > max_cells) {
    std::vector<double> all;
    all.reserve(counts.num_cells());
    counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
      for (const TopicCount& cell : row) all.push_back(cell.count);
    });
    const auto last_to_go = all.end() - static_cast<std::ptrdiff_t>(max_cells) - 1;
    std::ranges::nth_element(all, last_to_go);
    threshold = std::clamp(std::nextafter(*last_to_go, 2.0), min_kept_count, 1.0);
  }
  std::vector<double> by_topic(counts.num_topics());
  counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      double& least = by_topic[to_index(cell.topic)];
      least = std::min(threshold, std::max(least, least_share_of_largest * cell.count));
    }
  });
  return by_topic;
}

void forget_learned_words(TokenizerSettings& tokenizer, const Vocabulary& known) {
  const Vocabulary learned = std::exchange(tokenizer.learned_words, {});
  for (std::size_t index = 0; index < learned.size(); ++index) {
    const std::string_view word = learned[word_at(index)];
    if (known.contains(word) || tokenizer.stop_words.contains(word)) tokenizer.learned_words.add(word);
  }
}

}  // namespace

TopicModel prune_counts(TopicModel model, std::size_t max_cells) {
  const ModelCounts counts = std::exchange(model.counts, ModelCounts(model.num_topics()));
  const Lexicon lexicon = std::exchange(model.lexicon, {{}, {}, model.lexicon.num_documents});
  const std::vector<double> least = thresholds(counts, max_cells);
  const auto stays = [&](TopicCount cell) { return cell.count >= least[to_index(cell.topic)]; };
  std::vector<double> staying(counts.num_topics());
  std::size_t num_staying = 0;
  counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) staying[to_index(cell.topic)] += stays(cell) ? cell.count : 0;
    num_staying += std::ranges::count_if(row, stays);
  });
  model.counts.reserve(num_staying);

  std::vector<TopicCount> kept;
  counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    kept.clear();
    for (const TopicCount& cell : row) {
      const std::size_t k = to_index(cell.topic);
      // Single precision halves the file.
      if (stays(cell))
        kept.push_back(
            {cell.topic, static_cast<float>(cell.count * (counts.topic_totals()[k] / staying[k]))});
    }
    if (kept.empty()) return;
    model.lexicon.add(lexicon.words[word], lexicon.document_frequencies[to_index(word)]);
    model.counts.add_word(kept);
  });
  forget_learned_words(model.text.tokenizer, model.lexicon.words);
  return model;
}

}  // namespace adlda
