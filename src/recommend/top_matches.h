#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace adlda {

template <class Id>
struct Scored {
  Id id;
  double score;

  /// Ties go to the lower id.
  bool is_better_than(const Scored& other) const {
    return score != other.score ? score > other.score : id < other.id;
  }
};

/// Keeps the `limit` best of the scored ids that are added to it.
template <class Id>
class TopMatches {
 public:
  explicit TopMatches(std::size_t limit) : limit_(limit) {}

  bool is_full() const { return heap_.size() == limit_; }
  bool wants(const Scored<Id>& scored) const { return !is_full() || scored.is_better_than(heap_.front()); }
  /// The lowest score that can still enter. It is 0 until the heap is full.
  double min_score() const { return is_full() ? heap_.front().score : 0; }

  void add(const Scored<Id>& scored) {
    heap_.push_back(scored);
    std::ranges::push_heap(heap_, is_better);
    if (heap_.size() <= limit_) return;
    std::ranges::pop_heap(heap_, is_better);
    heap_.pop_back();
  }

  /// Returns the entries from best to worst.
  std::vector<Scored<Id>> sorted() const {
    std::vector<Scored<Id>> entries = heap_;
    std::ranges::sort_heap(entries, is_better);
    return entries;
  }

  std::vector<Id> sorted_ids() const {
    std::vector<Id> ids;
    for (const Scored<Id>& scored : sorted()) ids.push_back(scored.id);
    return ids;
  }

 private:
  /// The standard algorithms would call a pointer to the member function, and not inline it.
  static constexpr auto is_better = [](const Scored<Id>& a, const Scored<Id>& b) {
    return a.is_better_than(b);
  };

  std::size_t limit_;
  /// The worst entry is at the front, since it is the next to be dropped.
  std::vector<Scored<Id>> heap_;
};

}  // namespace adlda
