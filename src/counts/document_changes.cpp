#include "counts/document_changes.h"

#include <numeric>

namespace adlda {

CountChanges document_changes(const Documents& documents, std::span<const TopicId> before,
                              std::span<const TopicId> after, Tiling tiling) {
  struct Change {
    std::uint32_t word;
    std::size_t topic;
    Cell cell;
  };
  const auto words_per_tile = static_cast<std::uint32_t>(tiling.words_per_tile());
  // Few documents move in a sweep, so they are picked out once for the two passes below.
  Documents moved;
  std::vector<std::size_t> indices;
  documents.for_each([&](std::size_t index, const std::vector<Term>& terms) {
    if (before[index] == after[index]) return;
    moved.add(terms);
    indices.push_back(index);
  });
  const auto for_each_change = [&](auto visit) {
    moved.for_each([&](std::size_t place, const std::vector<Term>& terms) {
      const std::size_t index = indices[place];
      for (const std::int16_t count : {std::int16_t{-1}, std::int16_t{1}}) {
        const std::size_t topic = to_index(count < 0 ? before[index] : after[index]);
        if (topic == tiling.num_topics) continue;
        for (const Term& term : terms) {
          const auto word = static_cast<std::uint32_t>(term.word);
          visit(
              Change{word,
                     topic,
                     {static_cast<std::uint16_t>(word % words_per_tile * tiling.num_topics + topic), count}});
        }
      }
    });
  };
  // A counting sort by word.
  std::vector<std::size_t> next(tiling.num_words + 1);
  for_each_change([&](Change change) { ++next[change.word + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  CountChanges changes(tiling, next.back());
  for (std::size_t tile = 0; tile < changes.tile_starts.size(); ++tile)
    changes.tile_starts[tile] = next[std::min(tile * words_per_tile, tiling.num_words)];
  for_each_change([&](Change change) {
    changes.cells[next[change.word]++] = change.cell;
    changes.topic_totals[change.topic] += change.cell.count;
  });
  return changes;
}

}  // namespace adlda
