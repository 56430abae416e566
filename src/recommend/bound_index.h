#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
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
  static constexpr std::size_t block_size = 8192;
  using Bounds = std::array<std::uint16_t, block_size>;

  /// `describe(candidate, add)` must call `add(feature, value)` for each of that vector's values above 0. It
  /// is called twice for each vector, first to count the postings and then to store them.
  template <class Describe>
  BoundIndex(std::size_t size, std::size_t num_features, ThreadPool& threads, Describe describe)
      : size_(size), postings_(num_features) {
    // Each part of the vectors has a cursor for every feature, so there are only a few parts.
    constexpr std::size_t max_parts = 8;
    std::vector<Cursors> cursors(std::min({threads.size(), max_parts, 1 + size / block_size}),
                                 Cursors(num_features));
    const auto for_each_value = [&](auto use) {
      threads.for_each(cursors.size(), [&](std::size_t part, std::size_t) {
        for (std::size_t at = size * part / cursors.size(); at < size * (part + 1) / cursors.size(); ++at)
          describe(id_at<CandidateId>(at), [&](FeatureId feature, double value) {
            use(cursors[part][to_index(feature)], at, feature, value);
          });
      });
    };
    for_each_value([](std::uint32_t& count, auto...) { ++count; });
    allocate_postings(cursors);
    for_each_value([&](std::uint32_t& cursor, std::size_t at, FeatureId feature, double value) {
      const Postings& postings = postings_[to_index(feature)];
      const auto level = static_cast<std::uint8_t>(std::ceil(value * max_level));
      if (postings.is_dense) {
        dense_[postings.start + at] = level;
      } else {
        sparse_[postings.start + cursor++] = {static_cast<std::uint32_t>(at), level};
      }
    });
  }

  std::size_t size() const { return size_; }

  class Scan;

 private:
  /// A level is a value quantized to 255ths, rounded up.
  struct [[gnu::packed]] Posting {
    std::uint32_t index;
    std::uint8_t level;
  };
  /// Where one feature's postings are. A common feature has a level for every vector in `dense_`, and a rare
  /// one has a list of postings in `sparse_`.
  struct Postings {
    std::size_t start = 0;
    std::uint32_t size = 0;
    bool is_dense = false;
  };

  static constexpr double max_level = 255;

  using Cursors = std::vector<std::uint32_t>;  // By feature.
  /// Makes room for the postings that each part has counted, and turns its counts into its first places.
  void allocate_postings(std::span<Cursors> parts);

  std::size_t size_;
  std::vector<Postings> postings_;  // By feature.
  AlignedVector<std::uint8_t> dense_;
  AlignedVector<Posting> sparse_;
};

/// The state of one query as it scans the blocks.
class BoundIndex::Scan {
 public:
  /// `query` is a sparse vector, given as pairs of a feature and its value.
  Scan(const BoundIndex& index, std::span<const std::pair<FeatureId, double>> query);

  /// The lowest bound that a vector with this score can have. Vectors with lower bounds can be skipped.
  std::uint16_t bound_for(double score) const;

  /// Calls `offer(candidate, bound)` for each vector in the block starting at `first` whose bound reaches the
  /// threshold. `offer` returns the new threshold. The initial threshold admits every vector that shares a
  /// feature with the query. The blocks must be visited in order. `bounds` is scratch space.
  template <class Offer>
  void visit(std::size_t first, Bounds& bounds, Offer offer) {
    constexpr std::size_t group_size = 64;  // Bounds are tested this many at a time.
    find_bounds(first, bounds);
    for (std::size_t start = 0; start < block_size; start += group_size) {
      const std::span group = std::span(bounds).subspan(start, group_size);
      const std::uint16_t threshold = threshold_;
      std::uint16_t reached = 0;
      for (const std::uint16_t bound : group) reached |= bound >= threshold ? 1U : 0U;
      for (std::size_t i = 0; reached != 0 && i < group_size; ++i) {
        if (group[i] >= threshold_) threshold_ = offer(id_at<CandidateId>(first + start + i), group[i]);
      }
    }
  }

 private:
  /// A feature of the query, with its postings in the blocks that have not been visited yet.
  struct Term {
    std::uint16_t weight;
    std::span<const std::uint8_t> dense;
    std::span<const Posting> sparse;
    std::size_t per_block = 0;  // The mean number of its postings.
  };

  void find_bounds(std::size_t first, Bounds& bounds);

  double scale_ = 0;  // The factor that turns a value of the query into a 16-bit weight.
  std::vector<Term> terms_;
  std::uint16_t threshold_ = 1;
};

}  // namespace adlda
