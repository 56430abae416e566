#pragma once

#include <functional>

#include "recommend/mixes.h"

namespace adlda {

struct Match {
  std::size_t index;
  double score;  // The sum of sqrt(p_k q_k).
};

struct Query {
  std::span<const MixEntry> mix;
  std::function<bool(std::size_t)> allows;
};

/// An inverted index that finds the mixes most like a query, exactly.
class MixIndex {
 public:
  /// `mixes` must outlive it.
  explicit MixIndex(const Mixes& mixes);

  /// For each query, the best of the mixes that it allows and shares a topic with: best first, ties in their
  /// order. The queries of one call share the reading of the index.
  std::vector<std::vector<Match>> top(std::span<const Query> queries, std::size_t limit) const;

 private:
  struct Scratch;
  class Search;
  /// A level is the root of a share in 255ths, rounded up.
  struct [[gnu::packed]] Posting {
    std::uint32_t index;
    std::uint8_t level;
  };
  /// One topic's mixes. A common topic has a level for every mix, and a rare one a list.
  struct Postings {
    std::vector<std::uint8_t> dense;
    std::vector<Posting> sparse;
  };

  const Mixes& mixes_;
  std::vector<Postings> postings_;  // By topic.
};

/// The topics that add most to the two mixes' score, the largest first.
std::vector<TopicId> shared_topics(std::span<const MixEntry> a, std::span<const MixEntry> b,
                                   std::size_t limit);

}  // namespace adlda
