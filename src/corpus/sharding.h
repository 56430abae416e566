#pragma once

#include <algorithm>
#include <cstdint>

#include "base/communicator.h"

namespace adlda {

/// Assigns documents to shards, and shards to ranks, round-robin. All are numbered from 0.
class Sharding {
 public:
  Sharding(std::size_t num_shards, std::size_t rank, std::size_t num_ranks)
      : num_shards_(num_shards), rank_(rank), num_ranks_(num_ranks) {}
  Sharding(std::size_t num_shards, const Communicator& ranks)
      : Sharding(num_shards, ranks.rank(), ranks.size()) {}

  std::size_t num_shards() const { return num_shards_; }
  /// The number of shards on this rank.
  std::size_t num_local() const { return (num_shards_ + num_ranks_ - 1 - rank_) / num_ranks_; }
  /// The shard that is this rank's `local`-th.
  std::size_t shard_at(std::size_t local) const { return rank_ + local * num_ranks_; }

  std::size_t index_in_shard(std::uint64_t document) const { return document / num_shards_; }
  std::uint64_t document_at(std::size_t local, std::size_t index) const {
    return index * num_shards_ + shard_at(local);
  }
  /// How many of the documents before `end` this rank's `local`-th shard holds.
  std::size_t num_before(std::size_t local, std::uint64_t end) const {
    return (end + num_shards_ - 1 - shard_at(local)) / num_shards_;
  }

 private:
  std::size_t num_shards_;
  std::size_t rank_;
  std::size_t num_ranks_;
};

}  // namespace adlda
