#include "counts/topic_word_counts.h"

namespace adlda {

void TopicWordCounts::for_each_row_of(const WordTest& wanted, const RowVisitor& visit) const {
  std::vector<TopicCount> row(tiling.num_topics);
  for (std::size_t tile = 0, word = 0; tile < tiles.size(); ++tile) {
    const Cell* cell = tiles[tile].data();
    const Cell* const end = cell + tiles[tile].size();
    const std::size_t num_keys = tiling.cells_in(tile);
    for (std::size_t first = 0; first < num_keys; first += tiling.num_topics, ++word) {
      if (wanted && !wanted(word_at(word))) continue;
      std::size_t size = 0;
      for (cell = skip_to(first, cell, end); cell != end && cell->key < first + tiling.num_topics; ++cell) {
        const TopicId topic = topic_at(cell->key - first);
        if (size == 0 || row[size - 1].topic != topic) row[size++] = {topic, 0};
        row[size - 1].count += cell->count;
      }
      visit(word_at(word), std::span(row).first(size));
    }
  }
}

}  // namespace adlda
