#include "model/model_counts.h"

#include <algorithm>

namespace adlda {

double ModelCounts::at(WordId word, TopicId topic) const {
  const auto row = of_word(word);
  const auto found =
      std::partition_point(row.begin(), row.end(), [&](TopicCount cell) { return cell.topic < topic; });
  return found != row.end() && found->topic == topic ? found->count : 0;
}

void ModelCounts::for_each_row(const RowVisitor& visit) const {
  for (std::size_t word = 0; word < num_words(); ++word) visit(word_at(word), of_word(word_at(word)));
}

void ModelCounts::add_word(std::span<const TopicCount> row) {
  for (const TopicCount& cell : row) totals_[to_index(cell.topic)] += cell.count;
  cells_.insert(cells_.end(), row.begin(), row.end());
  starts_.push_back(cells_.size());
}

Rows sum_of_rows(Rows rows, WeightedCounts added) {
  if (!added) return rows;
  return [rows = std::move(rows), added](const RowVisitor& visit) {
    std::vector<TopicCount> sum;
    rows([&](WordId word, std::span<const TopicCount> row) {
      sum.assign(row.begin(), row.end());
      added.for_each_cell(word, [&](std::size_t topic, double count) {
        sum.push_back({topic_at(topic), count});
      });
      if (sum.size() > row.size()) collect_row(sum);
      visit(word, sum);
    });
  };
}

void put_row(Bytes& out, std::span<const TopicCount> row) {
  put_varint(out, row.size());
  std::size_t next = 0;
  for (const TopicCount& cell : row) {
    put_varint(out, to_index(cell.topic) - next);
    put_amount(out, cell.count);
    next = to_index(cell.topic) + 1;
  }
}

void append_rows(ByteReader& in, ModelCounts& counts) {
  std::vector<TopicCount> row;
  while (!in.done()) {
    row.resize(in.below(counts.num_topics() + 1));
    std::size_t next = 0;
    for (TopicCount& cell : row) {
      next += in.below(counts.num_topics() - next);
      cell = {topic_at(next++), in.amount()};
    }
    counts.add_word(row);
  }
}

void collect_row(std::vector<TopicCount>& row) {
  std::stable_sort(row.begin(), row.end(), [](TopicCount a, TopicCount b) { return a.topic < b.topic; });
  std::size_t kept = 0;
  for (const TopicCount& cell : row) {
    if (kept > 0 && row[kept - 1].topic == cell.topic) {
      row[kept - 1].count += cell.count;
    } else if (cell.count != 0) {
      row[kept++] = cell;
    }
  }
  row.resize(kept);
}

}  // namespace adlda
