#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace adlda {

struct Match {
  std::size_t index;
  double score;

  /// Ties go by the candidates' order.
  bool is_better_than(const Match& other) const {
    return score != other.score ? score > other.score : index < other.index;
  }
};

/// The best few of the matches that it is given.
class TopMatches {
 public:
  explicit TopMatches(std::size_t limit) : limit_(limit) {}

  bool is_full() const { return heap_.size() == limit_; }
  bool wants(const Match& match) const { return !is_full() || match.is_better_than(heap_.front()); }
  /// The score that a match must reach to enter.
  double least_score() const { return is_full() ? heap_.front().score : 0; }

  void add(const Match& match) {
    heap_.push_back(match);
    std::ranges::push_heap(heap_, &Match::is_better_than);
    if (heap_.size() <= limit_) return;
    std::ranges::pop_heap(heap_, &Match::is_better_than);
    heap_.pop_back();
  }

  /// The best first.
  std::vector<Match> sorted() const {
    std::vector<Match> matches = heap_;
    std::ranges::sort_heap(matches, &Match::is_better_than);
    return matches;
  }

  std::vector<std::size_t> sorted_indices() const {
    std::vector<std::size_t> indices;
    for (const Match& match : sorted()) indices.push_back(match.index);
    return indices;
  }

 private:
  std::size_t limit_;
  std::vector<Match> heap_;  // The worst in front.
};

}  // namespace adlda
