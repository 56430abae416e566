#include "gibbs/init/topic_groups.h"

#include <numeric>

#include "base/random.h"
#include "gibbs/init/splitting.h"

namespace adlda {

TopicGroups::TopicGroups(Chain& chain, std::span<const Documents> documents, const Sharding& sharding,
                         Workers workers)
    : chain_(chain),
      sharding_(sharding),
      workers_(workers),
      num_topics_(chain.counts().tiling.num_topics),
      shards_(documents.size()) {
  run_on_all_ranks(workers.ranks, [&] {
    workers.threads.for_each(shards_.size(), [&](std::size_t local, std::size_t) {
      shards_[local] = list(chain.shards()[local], documents[local]);
    });
  });
}

std::vector<TopicGroups::List> TopicGroups::list(Shard& shard, const Documents& documents) {
  std::vector<List> lists(shard.tiling.num_topics);
  Assignments assignments(shard);
  documents.for_each([&](std::size_t index, std::vector<Term>& terms) {
    round_weights(terms);
    const std::span<TopicId> topics = assignments.of(index);
    const TopicId* topic = topics.data();
    for (const Term& term : terms) {
      for (auto left = static_cast<std::size_t>(term.weight); left > 0; --left)
        lists[to_index(*topic++)].words.push_back(static_cast<std::uint32_t>(to_index(term.word)));
    }
    for (const TopicId used : topics) {
      List& ended = lists[to_index(used)];
      ended.size += ended.words.back() < ends_group ? 1 : 0;
      ended.words.back() |= ends_group;
    }
  });
  return lists;
}

std::vector<std::int64_t> TopicGroups::sizes(bool only_second) const {
  std::vector<std::int64_t> sums(num_topics_);
  for (const std::vector<List>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k)
      sums[k] +=
          only_second ? std::ranges::count(lists[k].sides, 1) : static_cast<std::int64_t>(lists[k].size);
  }
  workers_.ranks.allreduce_sum(sums);
  return sums;
}

/// Gives each pool, the largest first, to the rank that has the fewest tokens so far. Returns this rank's.
std::vector<std::size_t> TopicGroups::deal(std::span<const std::size_t> pools) {
  std::vector<std::int64_t> tokens(num_topics_);
  for (std::size_t k = 0; k < num_topics_; ++k) tokens[pools[k]] += chain_.counts().topic_totals[k];
  std::vector<std::size_t> order(num_topics_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t pool) { return tokens[pool]; });
  std::vector<std::int64_t> loads(workers_.ranks.size());
  ranks_.resize(num_topics_);
  for (const std::size_t pool : order) {
    ranks_[pool] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
    loads[ranks_[pool]] += tokens[pool];
  }
  std::erase_if(order, [&](std::size_t pool) { return ranks_[pool] != workers_.ranks.rank(); });
  return order;
}

/// Brings each pool's words to its rank, in the order of the shards, which no number of ranks changes.
std::vector<TopicGroups::Part> TopicGroups::collect(std::span<const std::size_t> pools,
                                                    std::span<std::vector<std::uint32_t>> words) {
  std::vector<Bytes> outgoing(workers_.ranks.size());
  for (std::vector<List>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k) {
      Bytes& message = outgoing[ranks_[pools[k]]];
      put_varint(message, lists[k].size);
      put_array(message, std::exchange(lists[k].words, {}));
    }
  }
  const std::vector<Bytes> incoming = workers_.ranks.exchange(std::move(outgoing));
  std::vector<ByteReader> readers(incoming.begin(), incoming.end());
  std::vector<Part> parts;
  for (std::size_t shard = 0; shard < sharding_.num_shards(); ++shard) {
    const std::size_t sender = sharding_.rank_of(shard);
    for (const std::size_t pool : pools) {
      if (ranks_[pool] != workers_.ranks.rank()) continue;
      parts.push_back({sender, pool, readers[sender].varint()});
      const std::vector<std::uint32_t> more = readers[sender].array<std::uint32_t>();
      words[pool].insert(words[pool].end(), more.begin(), more.end());
    }
  }
  return parts;
}

void TopicGroups::take_sides(std::span<const std::size_t> pools, std::vector<Bytes> outgoing) {
  const std::vector<Bytes> incoming = workers_.ranks.exchange(std::move(outgoing));
  std::vector<std::size_t> taken(incoming.size());
  for (std::vector<List>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k) {
      const std::size_t rank = ranks_[pools[k]];
      const char* const first = incoming[rank].data() + taken[rank];
      lists[k].sides.assign(first, first + lists[k].size);
      taken[rank] += lists[k].size;
    }
  }
}

std::vector<std::int64_t> TopicGroups::split(std::span<const std::size_t> pools, const LeaveOneOut& measure,
                                             std::uint64_t seed) {
  std::vector<std::vector<std::uint32_t>> words(num_topics_);
  const std::vector<std::size_t> own = deal(pools);
  const std::vector<Part> parts = collect(pools, words);
  std::vector<Split> splits(num_topics_);
  run_on_all_ranks(workers_.ranks, [&] {
    std::vector<Unshared<Splitter>> splitters(workers_.threads.size(),
                                              {measure, chain_.counts().tiling.num_words});
    workers_.threads.for_each(own.size(), [&](std::size_t at, std::size_t worker) {
      const std::size_t pool = own[at];
      splits[pool] = splitters[worker].split(std::exchange(words[pool], {}), combine(seed, pool));
    });
  });

  std::vector<Bytes> outgoing(workers_.ranks.size());
  std::vector<std::size_t> sent(num_topics_);
  for (const Part& part : parts) {
    const std::span sides = std::span(splits[part.pool].sides).subspan(sent[part.pool], part.size);
    outgoing[part.sender].append(sides.begin(), sides.end());
    sent[part.pool] += part.size;
  }
  take_sides(pools, std::move(outgoing));

  std::vector<std::int64_t> gains(num_topics_);
  for (std::size_t pool = 0; pool < num_topics_; ++pool) gains[pool] = std::llround(splits[pool].gain);
  workers_.ranks.allreduce_sum(gains);
  return gains;
}

void TopicGroups::move_to(std::span<const Halves> halves) {
  workers_.threads.for_each(shards_.size(), [&](std::size_t local, std::size_t) {
    struct Cursor {
      const std::uint8_t* next_side;
      std::size_t last_document = SIZE_MAX;
    };
    std::vector<Cursor> cursors;
    for (const List& listed : shards_[local]) cursors.push_back({listed.sides.data()});
    Shard& shard = chain_.shards()[local];
    Assignments assignments(shard);
    for (std::size_t document = 0; document < shard.documents.size(); ++document) {
      for (TopicId& topic : assignments.of(document)) {
        Cursor& cursor = cursors[to_index(topic)];
        cursor.next_side += std::exchange(cursor.last_document, document) != document ? 1 : 0;
        topic = halves[to_index(topic)][cursor.next_side[-1]];
      }
    }
    assignments.store();
  });
  chain_.recount();
}

}  // namespace adlda
