#pragma once

#include <functional>

#include "recommend/bound_index.h"
#include "recommend/duplicate_chains.h"
#include "recommend/ids.h"
#include "recommend/mixes/mixes.h"
#include "recommend/top_matches.h"

namespace adlda {

struct MixQuery {
  std::span<const MixEntry> mix;
  std::function<bool(CandidateId)> allows;
};

/// Exact search for the most similar mixes, by the Bhattacharyya coefficient: the sum of sqrt(p_k q_k).
class MixIndex {
 public:
  /// `mixes` must outlive the index.
  MixIndex(const Mixes& mixes, ThreadPool& threads);

  /// Returns, for each query, the `limit` best mixes among those that it allows and shares a topic with. The
  /// best come first, and ties go to the lower id. The queries of one call share one pass over the index.
  std::vector<std::vector<Scored<CandidateId>>> top(std::span<const MixQuery> queries,
                                                    std::size_t limit) const;

 private:
  const Mixes& mixes_;
  DuplicateChains duplicates_;
  BoundIndex bounds_;
};

/// Returns up to `limit` topics that add most to the similarity of the two mixes, the largest first.
std::vector<std::size_t> shared_topics(std::span<const MixEntry> a, std::span<const MixEntry> b,
                                       std::size_t limit);

}  // namespace adlda
