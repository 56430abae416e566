#include "counts/merge.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace adlda {
namespace {

/// Makes `tile` ready to be overwritten. Tiles shrink to a fraction as the topics form, and the memory should
/// go with them. Nor may it double when they grow.
Cell* resize_tile(std::vector<Cell>& tile, std::size_t size) {
  if (size > tile.capacity() || 4 * size < 3 * tile.capacity()) {
    tile = std::vector<Cell>();
    tile.reserve(size + size / 16);
  }
  tile.resize(size);
  return tile.data();
}

void replace_tile(std::vector<Cell>& tile, std::span<const Cell> cells) {
  std::ranges::copy(cells, resize_tile(tile, cells.size()));
}

/// The strings of `messages`, taken from each in turn until one has no more.
std::vector<std::string_view> in_turn(const std::vector<Bytes>& messages) {
  std::vector<ByteReader> readers(messages.begin(), messages.end());
  std::vector<std::string_view> strings;
  for (std::size_t next = 0; !readers[next].done(); next = (next + 1) % readers.size())
    strings.push_back(readers[next].string());
  return strings;
}

}  // namespace

void Merger::merge(std::span<const CountChanges> changes, TopicWordCounts& counts) {
  const std::vector<std::int64_t> changed_cells = merge_totals(changes, counts);
  for (const PlannedRound& planned : plan_rounds(counts, changed_cells)) {
    const Round round{changes, counts, planned.first_tile, planned.num_tiles};
    if (planned.is_dense) {
      merge_dense(round);
    } else if (workers_.ranks.size() == 1) {
      merge_alone(round, slice(round, changed_cells));
    } else {
      merge_sparse(round, slice(round, changed_cells));
    }
  }
}

/// Adds the changes to the topics' totals. The same allreduce gives the number of changed cells in each tile.
std::vector<std::int64_t> Merger::merge_totals(std::span<const CountChanges> changes,
                                               TopicWordCounts& counts) {
  const std::size_t num_topics = counts.tiling.num_topics;
  std::vector<std::int64_t> sums(num_topics + counts.tiles.size() + 1);
  sums.back() = static_cast<std::int64_t>(workers_.threads.size());
  for (const CountChanges& shard : changes) {
    for (std::size_t topic = 0; topic < num_topics; ++topic) sums[topic] += shard.topic_totals[topic];
    const std::size_t* const starts = shard.tile_starts.data();
    for (std::size_t tile = 0, end = counts.tiles.size(); tile < end; ++tile)
      sums[num_topics + tile] += static_cast<std::int64_t>(starts[tile + 1] - starts[tile]);
  }
  workers_.ranks.allreduce_sum(sums);
  for (std::size_t topic = 0; topic < num_topics; ++topic) counts.topic_totals[topic] += sums[topic];
  num_threads_ = static_cast<std::size_t>(sums.back());
  return {sums.begin() + std::ssize(counts.topic_totals), sums.end() - 1};
}

std::vector<Merger::PlannedRound> Merger::plan_rounds(const TopicWordCounts& counts,
                                                      std::span<const std::int64_t> changed_cells) const {
  const std::size_t num_ranks = workers_.ranks.size();
  if (num_ranks == 1 && method_ != MergeMethod::dense) return {{0, counts.tiles.size(), false}};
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
    const bool nearly_full = 2 * sparse_bytes > dense_bytes;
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

/// Adds the changes of this rank's shards to what the worker has summed, and takes the result.
std::span<const Cell> Merger::sum_of(const Round& round, const Slice& slice, std::size_t worker) {
  TileSum& sum = scratch_[worker].sum;
  for (const CountChanges& shard : round.changes) sum.add(slice.of(shard.of_tile(slice.tile)));
  return sum.take();
}

void Merger::merge_alone(const Round& round, const Slicing& slicing) {
  std::vector<std::vector<Cell>> sums(slicing.slices.size());
  std::vector<std::atomic<std::size_t>> num_summed(round.num_tiles);
  workers_.threads.for_each(slicing.slices.size(), [&](std::size_t at, std::size_t worker) {
    const Slice& slice = slicing.slices[at];
    std::vector<Cell>& tile = round.counts.tiles[slice.tile];
    scratch_[worker].sum.add(slice.of(tile));
    const std::span<const Cell> sum = sum_of(round, slice, worker);
    const std::size_t i = slice.tile - round.first_tile;
    const std::span parts(sums.data() + slicing.tile_starts[i], sums.data() + slicing.tile_starts[i + 1]);
    if (parts.size() == 1) return replace_tile(tile, sum);
    // Whichever task ends last joins the slices, since none still reads the tile then.
    sums[at].assign(sum.begin(), sum.end());
    if (++num_summed[i] < parts.size()) return;
    std::size_t size = 0;
    for (const std::vector<Cell>& part : parts) size += part.size();
    Cell* out = resize_tile(tile, size);
    for (std::vector<Cell>& part : parts) out = std::ranges::copy(std::exchange(part, {}), out).out;
  });
}

// Each rank sums its own slices, and all gather the results. Gathering counts rather than summed changes
// leaves nothing to add afterwards, and there are fewer of them.
void Merger::merge_sparse(const Round& round, const Slicing& slicing) {
  Communicator& ranks = workers_.ranks;
  const std::vector<Bytes> gathered =
      ranks.all_gather(sum_own_slices(round, slicing, ranks.exchange(pack_changes(round, slicing))));
  const std::vector<std::string_view> slices = in_turn(gathered);
  workers_.threads.for_each(round.num_tiles, [&](std::size_t i, std::size_t) {
    const std::span parts(slices.data() + slicing.tile_starts[i], slices.data() + slicing.tile_starts[i + 1]);
    std::size_t size = 0;
    for (const std::string_view part : parts) size += num_packed_cells(part);
    Cell* out = resize_tile(round.counts.tiles[round.first_tile + i], size);
    for (const std::string_view part : parts) out = unpack_cells(part, out);
  });
}

std::span<const Cell> Merger::Slice::of(std::span<const Cell> cells) const {
  if (cells.empty() || (cells.front().key >= first_key && cells.back().key < end_key)) return cells;
  const auto find = [&](std::size_t key) {
    return std::ranges::partition_point(cells, [&](Cell cell) { return cell.key < key; });
  };
  return {find(first_key), find(end_key)};
}

/// Every shard changes the tiles of the commonest words. Left whole, one of them would be many threads'
/// share.
Merger::Slicing Merger::slice(const Round& round, std::span<const std::int64_t> changed_cells) const {
  constexpr std::size_t slices_per_share = 4;
  const std::span changed = changed_cells.subspan(round.first_tile, round.num_tiles);
  const std::size_t most = 1 + std::accumulate(changed.begin(), changed.end(), std::int64_t{0}) /
                                   (slices_per_share * num_threads_);
  Slicing slicing{{}, {0}};
  for (std::size_t i = 0; i < round.num_tiles; ++i) {
    const std::size_t num_topics = round.counts.tiling.num_topics;
    const std::size_t words = round.counts.tiling.cells_in(round.first_tile + i) / num_topics;
    const std::size_t parts =
        num_threads_ == 1 ? 1 : std::min(words, 1 + static_cast<std::size_t>(changed[i]) / most);
    for (std::size_t part = 0; part < parts; ++part)
      slicing.slices.push_back(
          {round.first_tile + i, words * part / parts * num_topics, words * (part + 1) / parts * num_topics});
    slicing.tile_starts.push_back(slicing.slices.size());
  }
  return slicing;
}

/// For each rank, what this rank's shards have changed in its slices.
std::vector<Bytes> Merger::pack_changes(const Round& round, const Slicing& slicing) {
  packed_.resize(slicing.slices.size());
  workers_.threads.for_each(packed_.size(), [&](std::size_t at, std::size_t worker) {
    pack_cells(sum_of(round, slicing.slices[at], worker), packed_[at]);
  });
  std::vector<Bytes> outgoing(workers_.ranks.size());
  for (std::size_t at = 0; at < packed_.size(); ++at) put_string(outgoing[at % outgoing.size()], packed_[at]);
  return outgoing;
}

/// The new counts of this rank's slices.
Bytes Merger::sum_own_slices(const Round& round, const Slicing& slicing, const std::vector<Bytes>& received) {
  const std::vector<std::string_view> parts = in_turn(received);
  const std::size_t num_ranks = received.size();
  const std::size_t num_owned = parts.size() / num_ranks;
  workers_.threads.for_each(num_owned, [&](std::size_t owned, std::size_t worker) {
    Scratch& scratch = scratch_[worker];
    const Slice& own = slicing.slices[owned * num_ranks + workers_.ranks.rank()];
    scratch.sum.add(own.of(round.counts.tiles[own.tile]));
    for (const std::string_view part : std::span(parts).subspan(owned * num_ranks, num_ranks)) {
      scratch.cells.resize(std::max(scratch.cells.size(), num_packed_cells(part)));
      scratch.sum.add({scratch.cells.data(), unpack_cells(part, scratch.cells.data())});
    }
    pack_cells(scratch.sum.take(), packed_[owned]);
  });
  Bytes mine;
  for (std::size_t owned = 0; owned < num_owned; ++owned) put_string(mine, packed_[owned]);
  return mine;
}

}  // namespace adlda
