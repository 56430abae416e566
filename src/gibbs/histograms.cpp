#include "gibbs/histograms.h"

#include <array>
#include <map>
#include <utility>

#include "base/shuffle.h"

namespace adlda {
namespace {

constexpr std::size_t num_small = 48;
/// Two histograms follow those of the topics: of the lengths, and of the cells.
constexpr std::size_t num_others = 2;

/// Several histograms in the making. Nearly all values are small, and go into a table.
class Tally {
 public:
  explicit Tally(std::size_t num_histograms) : small_(num_histograms * num_small), large_(num_histograms) {}

  void add(std::size_t histogram, std::size_t value, std::int64_t frequency = 1) {
    if (value < num_small) {
      small_[value * large_.size() + histogram] += frequency;
    } else {
      large_[histogram][value] += frequency;
    }
  }

  /// Adds the small values to `sum`, as other threads may at the same time. Returns the large ones, packed.
  Bytes add_to(Tally& sum) const {
    for (std::size_t at = large_.size(); at < small_.size(); ++at) {
      if (small_[at] != 0) std::atomic_ref(sum.small_[at]).fetch_add(small_[at], std::memory_order_relaxed);
    }
    Bytes large;
    for (std::size_t index = 0; index < large_.size(); ++index) {
      for (const auto& [value, frequency] : large_[index]) {
        for (const std::uint64_t number : {index, value, static_cast<std::size_t>(frequency)})
          put_varint(large, number);
      }
    }
    return large;
  }

  /// Collective. Afterwards rank 0's tally has the sum of all.
  void sum_up(std::span<const Bytes> large, Communicator& ranks) {
    ranks.allreduce_sum(small_);
    Bytes own;
    for (const Bytes& part : large) own += part;
    for (const Bytes& part : gather(ranks, std::move(own))) {
      for (ByteReader in(part); !in.done();) {
        const std::array bin{in.varint(), in.varint(), in.varint()};
        add(bin[0], bin[1], static_cast<std::int64_t>(bin[2]));
      }
    }
  }

  Histogram histogram(std::size_t index) const {
    Histogram bins;
    for (std::size_t value = 1; value < num_small; ++value) {
      const std::int64_t frequency = small_[value * large_.size() + index];
      if (frequency > 0) bins.push_back({static_cast<std::int64_t>(value), frequency});
    }
    for (const auto& [value, frequency] : large_[index])
      bins.push_back({static_cast<std::int64_t>(value), frequency});
    return bins;
  }

 private:
  std::vector<std::int64_t> small_;
  std::vector<std::map<std::size_t, std::int64_t>> large_;
};

void tally_shard(Shard& shard, Tally& tally) {
  const std::size_t num_topics = shard.tiling.num_topics;
  std::vector<std::uint32_t> counts(num_topics);
  for (const Shard::Document& document : shard.documents) {
    tally.add(num_topics, document.length);
    if (shard.is_short(document)) {
      const std::span topics(&shard.slots[document.place * ShortToken::group_size], document.length);
      for (const TopicId topic : topics) ++counts[to_index(topic)];
      // A topic's repeats find 0, which no histogram shows.
      for (const TopicId topic : topics)
        tally.add(to_index(topic), std::exchange(counts[to_index(topic)], 0));
    } else {
      shard.rows.visit(document.place, [&](const auto* row) {
        for (std::size_t topic = 0; topic < num_topics; ++topic)
          tally.add(topic, static_cast<std::size_t>(row[topic]));
      });
    }
  }
}

void tally_tile(std::span<const Cell> tile, std::size_t histogram, Tally& tally) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < tile.size(); ++i) {
    count += static_cast<std::size_t>(tile[i].count);
    if (i + 1 == tile.size() || tile[i + 1].key != tile[i].key) tally.add(histogram, std::exchange(count, 0));
  }
}

}  // namespace

ChainHistograms tally_counts(std::span<Shard> shards, const TopicWordCounts& counts, Workers workers) {
  const std::size_t num_topics = counts.tiling.num_topics;
  const EqualParts parts(workers);
  Tally sum(num_topics + num_others);
  std::vector<Bytes> large(parts.num_local);
  workers.threads.for_each(parts.num_local, [&](std::size_t local, std::size_t) {
    Tally tally(num_topics + num_others);
    for (std::size_t shard = local; shard < shards.size(); shard += parts.num_local)
      tally_shard(shards[shard], tally);
    for (std::size_t tile = parts.at(local); tile < counts.tiles.size(); tile += parts.size)
      tally_tile(counts.tiles[tile], num_topics + 1, tally);
    large[local] = tally.add_to(sum);
  });
  sum.sum_up(large, workers.ranks);
  if (!workers.ranks.is_root()) return {};
  ChainHistograms histograms{{{}, sum.histogram(num_topics)}, sum.histogram(num_topics + 1)};
  for (std::size_t topic = 0; topic < num_topics; ++topic)
    histograms.documents.of_topic.push_back(sum.histogram(topic));
  return histograms;
}

std::size_t tallying_memory(std::size_t num_topics, std::size_t num_threads) {
  return (num_threads + 1) * num_topics * (num_small * sizeof(std::int64_t) + sizeof(std::map<int, int>));
}

}  // namespace adlda
