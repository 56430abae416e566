#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/ids.h"

namespace adlda {

/// Loops take it by reference, because reading a fresh copy of a packed struct stalls the processor.
struct [[gnu::packed]] TopicCount {
  TopicId topic;
  double count;
};

/// Receives a word's counts that are not 0, by ascending topic. The words come in order.
using RowVisitor = std::function<void(WordId, std::span<const TopicCount>)>;
/// A source of topic-word counts, however stored: it calls the visitor for each word's row.
using Rows = std::function<void(const RowVisitor&)>;
using WordTest = std::function<bool(WordId)>;
/// The same for only the words that pass a test. The others cost little.
using RowsOf = std::function<Rows(WordTest)>;

/// A model's sparse topic-word counts. Averaged, imported and variational counts can be fractional.
class ModelCounts {
 public:
  explicit ModelCounts(std::size_t num_topics = 0) : totals_(num_topics) {}

  std::size_t num_words() const { return starts_.size() - 1; }
  std::size_t num_topics() const { return totals_.size(); }
  std::size_t num_cells() const { return cells_.size(); }
  std::span<const double> topic_totals() const { return totals_; }

  /// Empty for a word past the last.
  std::span<const TopicCount> of_word(WordId word) const {
    const std::size_t index = to_index(word);
    if (index >= num_words()) return {};
    return std::span(cells_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }
  double at(WordId word, TopicId topic) const;
  void for_each_row(const RowVisitor& visit) const;
  Rows rows() const { return std::bind_front(&ModelCounts::for_each_row, this); }

  void reserve(std::size_t num_cells) { cells_.reserve(num_cells); }
  /// Appends the next word's row, whose topics must ascend.
  void add_word(std::span<const TopicCount> row);

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<TopicCount> cells_;
  std::vector<double> totals_;
};

/// A view of `counts` multiplied by `weight`. The counts must outlive it. The default is all zeros.
struct WeightedCounts {
  const ModelCounts* counts = nullptr;
  double weight = 0;

  explicit operator bool() const { return counts != nullptr; }
  /// Not yet multiplied by `weight`.
  std::span<const TopicCount> unweighted_row(WordId word) const {
    return counts != nullptr ? counts->of_word(word) : std::span<const TopicCount>();
  }
  double at(WordId word, TopicId topic) const {
    return counts != nullptr ? weight * counts->at(word, topic) : 0;
  }
  double total(std::size_t topic) const {
    return counts != nullptr ? weight * counts->topic_totals()[topic] : 0;
  }
  /// Calls `visit(topic index, count)` for the word's cells.
  template <class Visit>
  void for_each_cell(WordId word, Visit visit) const {
    for (const TopicCount& cell : unweighted_row(word)) visit(to_index(cell.topic), weight * cell.count);
  }
};

/// The sum of the two, which must outlive it.
Rows sum_of_rows(Rows rows, WeightedCounts added);

/// The stored form of a row, and of any number of them.
void put_row(Bytes& out, std::span<const TopicCount> row);
void append_rows(ByteReader& in, ModelCounts& counts);

/// Sorts `row` by topic, adds up repeated topics and drops zeros.
void collect_row(std::vector<TopicCount>& row);

}  // namespace adlda
