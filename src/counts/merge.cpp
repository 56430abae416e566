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
  const std::size_t num_topics = counts.tiling.num_topics;
  const std::size_t num_tiles = counts.tiles.size();
  std::vector<std::int64_t> sums(num_topics + num_tiles);  // Changes by topic, then changed cells by tile.
  for (const CountChanges& shard : changes) {
    for (std::size_t topic = 0; topic < num_topics; ++topic) sums[topic] += shard.topic_totals[topic];
    for (std::size_t tile = 0; tile < num_tiles; ++tile)
      sums[num_topics + tile] += std::ssize(shard.of_tile(tile));
  }
  workers_.ranks.allreduce_sum(sums);
  for (std::size_t topic = 0; topic < num_topics; ++topic) counts.topic_totals[topic] += sums[topic];

  // What one rank sends or receives for a tile. A ring allreduce passes the dense matrix twice.
  const std::size_t num_ranks = workers_.ranks.size();
  const auto dense_bytes = [&](std::size_t tile) {
    return 2 * sizeof(std::int32_t) * counts.tiling.cells_in(tile);
  };
  const auto sparse_bytes = [&](std::size_t tile) {
    const std::size_t changed = static_cast<std::size_t>(sums[num_topics + tile]) / num_ranks;
    return 3 * (std::min(changed, counts.tiling.cells_in(tile)) + counts.tiles[tile].size());
  };
  for (std::size_t end = 0; end < num_tiles;) {
    const std::size_t first = end;
    std::size_t dense = 0;
    std::size_t sparse = 0;
    for (; end < num_tiles && (method_ == MergeMethod::dense ? dense : sparse) < round_bytes_; ++end) {
      dense += dense_bytes(end);
      sparse += sparse_bytes(end);
    }
    // The sparse form never sends more, but its packing is wasted where the tiles are nearly full.
    const bool nearly_full = num_ranks > 1 && 2 * sparse > dense;
    const Round round{changes, counts, first, end - first};
    if (method_ == MergeMethod::dense || (method_ == MergeMethod::automatic && nearly_full)) {
      merge_dense(round);
    } else {
      merge_sparse(round);
    }
  }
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

/// Tile i of a round belongs to rank i mod R. Element i - i mod R + r of the result is what rank r sent for
/// it.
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
