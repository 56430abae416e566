#include "counts/merge.h"

namespace adlda {
namespace {

void replace_tile(std::vector<Cell>& tile, std::span<const Cell> cells) {
  // Tiles shrink to a fraction as the topics form, and the memory should go with them.
  if (tile.capacity() > 2 * cells.size()) tile = std::vector<Cell>();
  tile.assign(cells.begin(), cells.end());
}

}  // namespace

void Merger::merge(std::span<const CountChanges> changes, TopicWordCounts& counts) {
  const std::vector<std::int64_t> changed_cells = merge_totals(changes, counts);
  for (const PlannedRound& planned : plan_rounds(counts, changed_cells)) {
    const Round round{changes, counts, planned.first_tile, planned.num_tiles};
    if (planned.is_dense) {
      merge_dense(round);
    } else {
      merge_sparse(round);
    }
  }
}

/// Adds the changes to the topics' totals. The same allreduce gives the number of changed cells in each tile.
std::vector<std::int64_t> Merger::merge_totals(std::span<const CountChanges> changes,
                                               TopicWordCounts& counts) {
  const std::size_t num_topics = counts.tiling.num_topics;
  std::vector<std::int64_t> sums(num_topics + counts.tiles.size());
  for (const CountChanges& shard : changes) {
    for (std::size_t topic = 0; topic < num_topics; ++topic) sums[topic] += shard.topic_totals[topic];
    for (std::size_t tile = 0; tile < counts.tiles.size(); ++tile)
      sums[num_topics + tile] += std::ssize(shard.of_tile(tile));
  }
  workers_.ranks.allreduce_sum(sums);
  for (std::size_t topic = 0; topic < num_topics; ++topic) counts.topic_totals[topic] += sums[topic];
  return {sums.begin() + std::ssize(counts.topic_totals), sums.end()};
}

std::vector<Merger::PlannedRound> Merger::plan_rounds(const TopicWordCounts& counts,
                                                      std::span<const std::int64_t> changed_cells) const {
  const std::size_t num_ranks = workers_.ranks.size();
  std::vector<PlannedRound> plan;
  for (std::size_t end = 0; end < counts.tiles.size();) {
    const std::size_t first = end;
    // What one rank sends or receives. A ring allreduce passes the dense matrix twice.
    std::size_t dense_bytes = 0;
    std::size_t sparse_bytes = 0;
    for (; end < counts.tiles.size() &&
           (method_ == MergeMethod::dense ? dense_bytes : sparse_bytes) < round_bytes_;
         ++end) {
      const std::size_t cells = counts.tiling.cells_in(end);
      const std::size_t changed = std::min(static_cast<std::size_t>(changed_cells[end]) / num_ranks, cells);
      dense_bytes += 2 * sizeof(std::int32_t) * cells;
      sparse_bytes += packed_cell_bytes * (changed + counts.tiles[end].size());
    }
    // The sparse form never sends more, but its packing is wasted where the tiles are nearly full.
    const bool nearly_full = num_ranks > 1 && 2 * sparse_bytes > dense_bytes;
    plan.push_back({first, end - first,
                    method_ == MergeMethod::automatic ? nearly_full : method_ == MergeMethod::dense});
  }
  return plan;
}

void Merger::merge_dense(const Round& round) {
  const Tiling& tiling = round.counts.tiling;
  const std::size_t stride = tiling.cells_in(0);
  std::vector<std::int32_t> matrix((round.num_tiles - 1) * stride +
                                   tiling.cells_in(round.first_tile + round.num_tiles - 1));
  workers_.threads.for_each(round.num_tiles, [&](std::size_t i, std::size_t) {
    for (const CountChanges& shard : round.changes) {
      for (const Cell cell : shard.of_tile(round.first_tile + i)) matrix[i * stride + cell.key] += cell.count;
    }
  });
  workers_.ranks.allreduce_sum(matrix);
  workers_.threads.for_each(round.num_tiles, [&](std::size_t i, std::size_t worker) {
    const std::span sums = std::span(matrix).subspan(i * stride, tiling.cells_in(round.first_tile + i));
    std::vector<Cell>& tile = round.counts.tiles[round.first_tile + i];
    for (const Cell cell : tile) sums[cell.key] += cell.count;
    std::size_t tokens = 0;
    for (const std::int32_t count : sums) tokens += static_cast<std::size_t>(count);
    std::vector<Cell>& cells = scratch_[worker].cells;
    cells.resize(sums.size() + tokens / INT16_MAX + 1);
    Cell* out = cells.data();
    for (std::size_t key = 0; key < sums.size(); ++key) {
      if (sums[key] != 0) out = put_cells(out, key, sums[key]);
    }
    replace_tile(tile, {cells.data(), out});
  });
}

/// Sends the changes of each tile to its owner: tile i of a round belongs to rank i mod R. Returns what this
/// rank has received, by owned tile and then by sender.
std::vector<std::string_view> Merger::send_to_owners(const Round& round, std::vector<Bytes>& received) {
  Communicator& ranks = workers_.ranks;
  workers_.threads.for_each(round.num_tiles, [&](std::size_t i, std::size_t worker) {
    packed_[i].clear();
    if (i % ranks.size() == ranks.rank()) return;
    const std::size_t tile = round.first_tile + i;
    if (round.changes.size() == 1) return pack_cells(round.changes[0].of_tile(tile), packed_[i]);
    for (const CountChanges& shard : round.changes) scratch_[worker].sum.add(shard.of_tile(tile));
    pack_cells(scratch_[worker].sum.take(), packed_[i]);
  });
  std::vector<Bytes> outgoing(ranks.size());
  for (std::size_t i = 0; i < round.num_tiles; ++i) put_string(outgoing[i % ranks.size()], packed_[i]);
  received = ranks.exchange(std::move(outgoing));

  std::vector<ByteReader> readers(received.begin(), received.end());
  std::vector<std::string_view> parts;
  while (!readers[0].done()) {
    for (ByteReader& reader : readers) parts.push_back(reader.string());
  }
  return parts;
}

// Each rank sums its own tiles, and all gather the results. Gathering counts rather than summed changes
// leaves nothing to add afterwards, and there are fewer of them.
void Merger::merge_sparse(const Round& round) {
  Communicator& ranks = workers_.ranks;
  const std::size_t num_ranks = ranks.size();
  packed_.resize(round.num_tiles);
  std::vector<Bytes> received;
  const std::vector<std::string_view> sent = send_to_owners(round, received);

  const std::size_t num_owned = sent.size() / num_ranks;
  workers_.threads.for_each(num_owned, [&](std::size_t owned, std::size_t worker) {
    Scratch& scratch = scratch_[worker];
    const std::size_t tile = round.first_tile + owned * num_ranks + ranks.rank();
    scratch.sum.add(round.counts.tiles[tile]);
    for (const CountChanges& shard : round.changes) scratch.sum.add(shard.of_tile(tile));
    for (const std::string_view part : std::span(sent).subspan(owned * num_ranks, num_ranks)) {
      unpack_cells(part, scratch.cells);
      scratch.sum.add(scratch.cells);
    }
    replace_tile(round.counts.tiles[tile], scratch.sum.take());
    packed_[owned].clear();
    if (num_ranks > 1) pack_cells(round.counts.tiles[tile], packed_[owned]);
  });
  if (num_ranks == 1) return;

  Bytes mine;
  for (std::size_t owned = 0; owned < num_owned; ++owned) put_string(mine, packed_[owned]);
  received = ranks.all_gather(std::move(mine));
  std::vector<ByteReader> readers(received.begin(), received.end());
  std::vector<std::string_view> tiles;
  for (std::size_t i = 0; i < round.num_tiles; ++i) tiles.push_back(readers[i % num_ranks].string());
  workers_.threads.for_each(round.num_tiles, [&](std::size_t i, std::size_t worker) {
    if (i % num_ranks == ranks.rank()) return;
    unpack_cells(tiles[i], scratch_[worker].cells);
    replace_tile(round.counts.tiles[round.first_tile + i], scratch_[worker].cells);
  });
}

}  // namespace adlda
