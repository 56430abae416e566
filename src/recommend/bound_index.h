#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace adlda {

/// An inverted index of sparse vectors with values from 0 to 1, which bounds their dot products with a query.
///
/// A query is added up a feature at a time in 16-bit integers, over a block of vectors that fits the L1
/// cache. Only those whose bound reaches the best so far need an exact score. Mixes and profiles have too
/// many features of like weights for the early stops of text search to pay.
class BoundIndex {
 public:
  static constexpr std::size_t block_size = 4096;
  using Bounds = std::array<std::uint16_t, block_size>;
  using AddValue = std::function<void(std::size_t feature, double value)>;

  /// `describe(index, add)` gives a vector's values that are above 0. It is called twice for each.
  BoundIndex(std::size_t size, std::size_t num_features,
             const std::function<void(std::size_t, const AddValue&)>& describe);

  std::size_t size() const { return size_; }

  class Scan;

 private:
  /// A level is a value in 255ths, rounded up.
  struct [[gnu::packed]] Posting {
    std::uint32_t index;
    std::uint8_t level;
  };
  /// A common feature has a level for every vector, and a rare one a list.
  struct Postings {
    std::size_t start = 0;
    std::uint32_t size = 0;
    bool is_dense = false;
  };

  std::size_t size_;
  std::vector<Postings> postings_;  // By feature.
  std::vector<std::uint8_t> dense_;
  std::vector<Posting> sparse_;
};

/// One query's way through the blocks.
class BoundIndex::Scan {
 public:
  /// `query` has features with their values.
  Scan(const BoundIndex& index, std::span<const std::pair<std::size_t, double>> query);

  /// No vector with a lower bound has that score.
  std::uint16_t bound_for(double score) const;

  /// Calls `least = offer(index, bound)` for those of the block from `first` whose bounds reach `least`,
  /// which starts as that of any vector with a feature of the query. Blocks come in order. `bounds` is
  /// scratch.
  template <class Offer>
  void visit(std::size_t first, Bounds& bounds, Offer offer) {
    constexpr std::size_t group_size = 128;  // Bounds are tested this many at a time.
    find_bounds(first, bounds);
    for (std::size_t start = 0; start < block_size; start += group_size) {
      const std::span group = std::span(bounds).subspan(start, group_size);
      const std::uint16_t least = least_;
      std::uint16_t reached = 0;
      for (const std::uint16_t bound : group) reached |= bound >= least ? 1U : 0U;
      for (std::size_t i = 0; reached != 0 && i < group_size; ++i) {
        if (group[i] >= least_) least_ = offer(first + start + i, group[i]);
      }
    }
  }

 private:
  /// A feature of the query, with the postings that are still to come.
  struct Term {
    std::uint16_t weight;
    std::span<const std::uint8_t> dense;
    std::span<const Posting> sparse;
  };

  void find_bounds(std::size_t first, Bounds& bounds);

  double scale_ = 0;  // From a value to a weight.
  std::vector<Term> terms_;
  std::uint16_t least_ = 1;
};

}  // namespace adlda
