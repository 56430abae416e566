#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace adlda {

template <class Id>
struct Scored {
  Id id;
  double score;

  /// Of equal scores, the lower id is the better.
  bool is_better_than(const Scored& other) const {
    return score != other.score ? score > other.score : id < other.id;
  }
};

/// The best few of the matches that it is given.
template <class Id>
class TopMatches {
 public:
  explicit TopMatches(std::size_t limit) : limit_(limit) {}

  bool is_full() const { return heap_.size() == limit_; }
  bool wants(const Scored<Id>& match) const { return !is_full() || match.is_better_than(heap_.front()); }
  /// The score that a match must reach to enter.
  double least_score() const { return is_full() ? heap_.front().score : 0; }

  void add(const Scored<Id>& match) {
    heap_.push_back(match);
    std::ranges::push_heap(heap_, &Scored<Id>::is_better_than);
    if (heap_.size() <= limit_) return;
    std::ranges::pop_heap(heap_, &Scored<Id>::is_better_than);
    heap_.pop_back();
  }

  /// The best first.
  std::vector<Scored<Id>> sorted() const {
    std::vector<Scored<Id>> matches = heap_;
    std::ranges::sort_heap(matches, &Scored<Id>::is_better_than);
    return matches;
  }

  std::vector<Id> sorted_ids() const {
    std::vector<Id> ids;
    for (const Scored<Id>& match : sorted()) ids.push_back(match.id);
    return ids;
  }

 private:
  std::size_t limit_;
  std::vector<Scored<Id>> heap_;  // The worst in front.
};

}  // namespace adlda
