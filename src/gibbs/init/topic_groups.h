#pragma once

#include "gibbs/chain.h"
#include "gibbs/init/leave_one_out.h"

namespace adlda {

/// A chain's tokens as groups (splitting.h), by topic. All calls are collective.
class TopicGroups {
 public:
  /// The topics that the two sides of a split go to.
  using Halves = std::array<TopicId, 2>;

  /// `documents` are the chain's, and all their tokens have topics.
  TopicGroups(Chain& chain, std::span<const Documents> documents, const Sharding& sharding, Workers workers);

  /// Each topic's number of groups on all ranks: all of them, or those that `split` has put on side 1.
  std::vector<std::int64_t> sizes(bool only_second = false) const;

  /// Pools topic k's groups with those of `pools[k]`, and puts each pool's on two sides. Returns what each
  /// pool gains by that. It can be called once.
  std::vector<std::int64_t> split(std::span<const std::size_t> pools, const LeaveOneOut& measure,
                                  std::uint64_t seed);
  /// Moves the groups of topic k to `halves[k]`, and makes the chain's counts anew.
  void move_to(std::span<const Halves> halves);

 private:
  /// What one shard has of one topic.
  struct List {
    std::vector<std::uint32_t> words;
    std::size_t size = 0;
    std::vector<std::uint8_t> sides;
  };
  /// A list as the rank that splits its pool has it.
  struct Part {
    std::size_t sender;
    std::size_t pool;
    std::size_t size;
  };

  static std::vector<List> list(Shard& shard, const Documents& documents);
  std::vector<std::size_t> deal(std::span<const std::size_t> pools);
  std::vector<Part> collect(std::span<const std::size_t> pools, std::span<std::vector<std::uint32_t>> words);
  void take_sides(std::span<const std::size_t> pools, std::vector<Bytes> outgoing);

  Chain& chain_;
  const Sharding& sharding_;
  Workers workers_;
  std::size_t num_topics_;
  std::vector<std::vector<List>> shards_;
  std::vector<std::size_t> ranks_;  // By pool: the rank that splits it.
};

}  // namespace adlda
