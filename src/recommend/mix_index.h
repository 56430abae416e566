#pragma once

#include <array>
#include <functional>

#include "base/thread_pool.h"
#include "recommend/mixes.h"

namespace adlda {

struct Match {
  std::size_t index;
  double score;  // The sum of sqrt(p_k q_k).
};

/// Finds the mixes most like a query, exactly, while looking at few of them.
class MixIndex {
 public:
  /// `mixes` must outlive it.
  MixIndex(const Mixes& mixes, ThreadPool& threads);

  /// One thread's searches.
  class Search {
   public:
    explicit Search(const MixIndex& index);
    /// The best of those that share a topic with `query` and are `allowed`; best first, ties in their order.
    std::vector<Match> top(std::span<const MixEntry> query, std::size_t limit,
                           const std::function<bool(std::size_t)>& allowed);

   private:
    struct State;
    void walk(std::span<const MixEntry> topics, State& state);
    void consider(std::size_t candidate, State& state);

    const MixIndex& index_;
    std::vector<double> query_roots_;  // By topic.
    std::vector<bool> scored_;
    std::vector<std::uint32_t> candidates_;
  };

 private:
  struct Posting {
    float root;
    float rest;  // The length of the mix's vector without this topic.
    std::uint32_t index;
    /// Bit k mod 128 for each of the mix's topics k.
    std::array<std::uint32_t, 4> flags;
  };

  const Mixes& mixes_;
  std::vector<std::vector<Posting>> postings_;  // By topic, the largest share first.
  double longest_ = 0;
};

/// The topics that add most to the two mixes' score, the largest first.
std::vector<TopicId> shared_topics(std::span<const MixEntry> a, std::span<const MixEntry> b,
                                   std::size_t limit);

}  // namespace adlda
