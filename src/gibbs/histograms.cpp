#include "gibbs/histograms.h"

#include <map>
#include <utility>

namespace adlda {
namespace {

constexpr std::size_t num_small = 48;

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

/// Histogram K gets the lengths.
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

}  // namespace

DocumentHistograms tally_documents(std::span<Shard> shards, std::size_t num_topics, Workers workers) {
  std::vector<Tally> tallies(workers.threads.size(), Tally(num_topics + 1));
  workers.threads.for_each(shards.size(), [&](std::size_t shard, std::size_t worker) {
    tally_shard(shards[shard], tallies[worker]);
  });
  Bytes mine;
  for (const Tally& tally : tallies) {
    for (std::size_t index = 0; index <= num_topics; ++index) put_array(mine, tally.histogram(index));
  }
  Tally merged(num_topics + 1);
  for (const Bytes& part : gather(workers.ranks, std::move(mine))) {
    ByteReader in(part);
    for (std::size_t index = 0; !in.done(); index = (index + 1) % (num_topics + 1)) {
      for (const Bin bin : in.array<Bin>())
        merged.add(index, static_cast<std::size_t>(bin.value), bin.frequency);
    }
  }
  DocumentHistograms histograms{{}, merged.histogram(num_topics)};
  for (std::size_t topic = 0; topic < num_topics; ++topic)
    histograms.of_topic.push_back(merged.histogram(topic));
  return histograms;
}

std::size_t tallying_memory(std::size_t num_topics, std::size_t num_threads) {
  return (num_threads + 1) * num_topics * (num_small * sizeof(std::int64_t) + sizeof(std::map<int, int>));
}

Histogram tally_cells(const TopicWordCounts& counts) {
  Tally tally(1);
  for (const std::vector<Cell>& tile : counts.tiles) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < tile.size(); ++i) {
      count += static_cast<std::size_t>(tile[i].count);
      if (i + 1 == tile.size() || tile[i + 1].key != tile[i].key) tally.add(0, std::exchange(count, 0));
    }
  }
  return tally.histogram(0);
}

}  // namespace adlda
