#pragma once

#include "base/choices.h"

#include "base/communicator.h"
#include "counts/tile_sum.h"

namespace adlda {

/// The allreduce of AD-LDA: adds every shard's changes to every rank's counts.
class Merger {
 public:
  /// The matrix is merged in rounds of about `round_bytes`, so that no buffer grows with the model.
  Merger(MergeMethod method, Workers workers, std::size_t round_bytes = std::size_t{8} << 20)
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
  /// The words of a tile that one task sums. Slice i of a round belongs to rank i mod R.
  struct Slice {
    std::size_t tile;
    std::size_t first_key;
    std::size_t end_key;

    std::span<const Cell> of(std::span<const Cell> cells) const;
  };
  struct Slicing {
    std::vector<Slice> slices;
    std::vector<std::size_t> tile_starts;  // The first slice of each tile of the round, and their end.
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
  void merge_alone(const Round& round, const Slicing& slicing);
  void merge_sparse(const Round& round, const Slicing& slicing);
  std::span<const Cell> sum_of(const Round& round, const Slice& slice, std::size_t worker);
  Slicing slice(const Round& round, std::span<const std::int64_t> changed_cells) const;
  std::vector<Bytes> pack_changes(const Round& round, const Slicing& slicing);
  Bytes sum_own_slices(const Round& round, const Slicing& slicing, const std::vector<Bytes>& received);

  MergeMethod method_;
  Workers workers_;
  std::size_t round_bytes_;
  std::size_t num_threads_ = 1;  // Of all ranks.
  std::vector<Unshared<Scratch>> scratch_;
  std::vector<Bytes> packed_;  // By slice.
};

}  // namespace adlda
