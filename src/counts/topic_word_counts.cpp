#include "counts/topic_word_counts.h"

namespace adlda {

void TopicWordCounts::for_each_row(const RowVisitor& visit) const {
  std::vector<TopicCount> row(tiling.num_topics);
  for (std::size_t tile = 0, word = 0; tile < tiles.size(); ++tile) {
    auto cell = tiles[tile].begin();
    for (std::size_t first = 0; first < tiling.cells_in(tile); first += tiling.num_topics) {
      std::size_t size = 0;
      for (; cell != tiles[tile].end() && cell->key < first + tiling.num_topics; ++cell) {
        const TopicId topic = topic_at(cell->key - first);
        if (size == 0 || row[size - 1].topic != topic) row[size++] = {topic, 0};
        row[size - 1].count += cell->count;
      }
      visit(word_at(word++), std::span(row).first(size));
    }
  }
}

}  // namespace adlda
