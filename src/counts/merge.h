#pragma once

#include "options/choices.h"

#include "base/communicator.h"
#include "counts/tile_sum.h"

namespace adlda {

/// The allreduce of AD-LDA: adds every shard's changes to every rank's counts.
class Merger {
 public:
  /// The matrix is merged in rounds of about `round_bytes`, so that no buffer grows with the model.
  Merger(MergeMethod method, Workers workers, std::size_t round_bytes = std::size_t{16} << 20)
      : method_(method), workers_(workers), round_bytes_(round_bytes), scratch_(workers.threads.size()) {}

  /// Collective. `changes` are those of this rank's shards.
  void merge(std::span<const CountChanges> changes, TopicWordCounts& counts);

 private:
  struct PlannedRound {
    std::size_t first_tile;
    std::size_t num_tiles;
    bool is_dense;
  };
  struct Round {
    std::span<const CountChanges> changes;
    TopicWordCounts& counts;
    std::size_t first_tile;
    std::size_t num_tiles;
  };
  struct Scratch {
    TileSum sum;
    std::vector<Cell> cells;
  };

  std::vector<std::int64_t> merge_totals(std::span<const CountChanges> changes, TopicWordCounts& counts);
  /// The same on every rank.
  std::vector<PlannedRound> plan_rounds(const TopicWordCounts& counts,
                                        std::span<const std::int64_t> changed_cells) const;
  void merge_dense(const Round& round);
  void merge_sparse(const Round& round);
  std::vector<std::string_view> send_to_owners(const Round& round, std::vector<Bytes>& received);

  MergeMethod method_;
  Workers workers_;
  std::size_t round_bytes_;
  std::vector<Unshared<Scratch>> scratch_;
  std::vector<Bytes> packed_;  // By tile of the round.
};

}  // namespace adlda
