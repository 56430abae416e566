#pragma once

#include "gibbs/chain.h"
#include "gibbs/init/leave_one_out.h"

namespace adlda {

/// Arranges a chain's tokens by topic for a split-merge move. Within a topic they form groups, each of which
/// is the tokens that one document has in that topic (see splitting.h). All calls are collective.
class TopicGroups {
 public:
  /// The new topics of the groups that a split puts in component 0 and in component 1.
  using Halves = std::array<TopicId, 2>;

  /// `documents` must be those that the chain was built from, and every token must already have a topic.
  TopicGroups(Chain& chain, std::span<const Documents> documents, const Sharding& sharding, Workers workers);

  /// Returns the number of groups in each topic, summed over all ranks, which is the number of documents that
  /// use the topic. With `only_second`, it counts only the groups that `split` has put in component 1.
  std::vector<std::int64_t> sizes(bool only_second = false) const;

  /// Proposes a split of every topic that remains after the merges, without changing the chain. The groups of
  /// topic k are treated as part of topic `merged_into[k]`, and each merged topic's groups are divided into
  /// two components. Returns each merged topic's gain in log-likelihood, rounded to an integer. It can be
  /// called only once, because it frees the lists of words.
  std::vector<std::int64_t> split(std::span<const std::size_t> merged_into, const LeaveOneOut& likelihood,
                                  std::uint64_t seed);
  /// Applies the result of `split`: a group of topic k in component c moves to topic `halves[k][c]`. The
  /// chain's topic-word counts are then rebuilt.
  void move_to(std::span<const Halves> halves);

 private:
  /// One shard's groups, by topic and then in the order of the documents.
  struct ShardGroups {
    std::vector<std::uint32_t> words;       // In the format described in splitting.h.
    std::vector<std::size_t> word_starts;   // Where each topic's start, and their end.
    std::vector<std::uint8_t> components;   // The component of each group, once `split` has run.
    std::vector<std::size_t> group_starts;  // Where each topic's start, and their end.
    std::vector<std::size_t> num_second;    // By topic, the groups in component 1.
  };

  static ShardGroups list_groups(Shard& shard, const Documents& documents);
  std::vector<std::size_t> assign_to_parts(std::span<const std::size_t> merged_into,
                                           std::size_t num_parts) const;

  Chain& chain_;
  const Sharding& sharding_;
  Workers workers_;
  std::size_t num_topics_;
  std::vector<ShardGroups> shards_;
};

}  // namespace adlda
