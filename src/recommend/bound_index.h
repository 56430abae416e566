#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "recommend/ids.h"

namespace adlda {

/// An inverted index of sparse vectors with values in [0, 1]. It gives upper bounds on their dot products
/// with a query.
///
/// The bounds are summed term at a time in 16-bit integers, over a block of vectors that fits the L1 cache.
/// Only vectors whose bound reaches the current top-N threshold need an exact score. Early termination as in
/// WAND (Broder et al., 2003) does not pay, since these queries have many features of similar weight.
class BoundIndex {
 public:
  static constexpr std::size_t block_size = 4096;
  using Bounds = std::array<std::uint16_t, block_size>;
  using AddValue = std::function<void(FeatureId feature, double value)>;

  /// `describe(candidate, add)` gives a vector's values that are above 0. It is called twice for each.
  BoundIndex(std::size_t size, std::size_t num_features,
             const std::function<void(CandidateId, const AddValue&)>& describe);

  std::size_t size() const { return size_; }

  class Scan;

 private:
  /// A level is a value quantized to 255ths, rounded up.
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

/// The state of one query as it scans the blocks.
class BoundIndex::Scan {
 public:
  /// `query` has features with their values.
  Scan(const BoundIndex& index, std::span<const std::pair<FeatureId, double>> query);

  /// The least bound that a vector with this score can have.
  std::uint16_t bound_for(double score) const;

  /// Calls `least = offer(candidate, bound)` for each vector in the block at `first` whose bound is at least
  /// `least`. At first every vector that shares a feature passes. Visit the blocks in order. `bounds` is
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
        if (group[i] >= least_) least_ = offer(id_at<CandidateId>(first + start + i), group[i]);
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
