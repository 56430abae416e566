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
      shards_[local] = list_groups(chain.shards()[local], documents[local]);
    });
  });
}

std::vector<TopicGroups::GroupList> TopicGroups::list_groups(Shard& shard, const Documents& documents) {
  std::vector<GroupList> lists(shard.tiling.num_topics);
  Assignments assignments(shard);
  documents.for_each([&](std::size_t index, std::vector<Term>& terms) {
    round_weights(terms);
    const std::span<TopicId> topics = assignments.of(index);
    const TopicId* topic = topics.data();
    for (const Term& term : terms) {
      for (auto left = static_cast<std::size_t>(term.weight); left > 0; --left)
        lists[to_index(*topic++)].words.push_back(static_cast<std::uint32_t>(to_index(term.word)));
    }
    // End this document's group in each topic that it uses. A topic can come up several times here, so its
    // group is counted only if the end bit is not set yet.
    for (const TopicId used : topics) {
      GroupList& ended = lists[to_index(used)];
      ended.size += ended.words.back() < group_end_bit ? 1 : 0;
      ended.words.back() |= group_end_bit;
    }
  });
  return lists;
}

std::vector<std::int64_t> TopicGroups::sizes(bool only_second) const {
  std::vector<std::int64_t> sums(num_topics_);
  for (const std::vector<GroupList>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k)
      sums[k] +=
          only_second ? std::ranges::count(lists[k].components, 1) : static_cast<std::int64_t>(lists[k].size);
  }
  workers_.ranks.allreduce_sum(sums);
  return sums;
}

/// Decides which rank splits each merged topic. To balance the work, it takes the topics from largest to
/// smallest, and gives each to the rank that has the fewest tokens so far. Returns this rank's topics.
std::vector<std::size_t> TopicGroups::assign_to_ranks(std::span<const std::size_t> merged_into) {
  std::vector<std::int64_t> tokens(num_topics_);
  for (std::size_t k = 0; k < num_topics_; ++k) tokens[merged_into[k]] += chain_.counts().topic_totals[k];
  std::vector<std::size_t> order(num_topics_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t merged) { return tokens[merged]; });
  std::vector<std::int64_t> loads(workers_.ranks.size());
  splitting_ranks_.resize(num_topics_);
  for (const std::size_t merged : order) {
    splitting_ranks_[merged] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
    loads[splitting_ranks_[merged]] += tokens[merged];
  }
  std::erase_if(order, [&](std::size_t merged) { return splitting_ranks_[merged] != workers_.ranks.rank(); });
  return order;
}

/// Sends the groups of each merged topic to the rank that splits it, where they are appended to `words`. They
/// are appended in the order of the shards, so that the splits do not depend on the number of ranks. Returns
/// a record of each list received, which tells where to send its results.
std::vector<TopicGroups::ReceivedList> TopicGroups::gather_words(
    std::span<const std::size_t> merged_into, std::span<std::vector<std::uint32_t>> words) {
  std::vector<Bytes> outgoing(workers_.ranks.size());
  for (std::vector<GroupList>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k) {
      Bytes& message = outgoing[splitting_ranks_[merged_into[k]]];
      put_varint(message, lists[k].size);
      put_array(message, std::exchange(lists[k].words, {}));
    }
  }
  const std::vector<Bytes> incoming = workers_.ranks.exchange(std::move(outgoing));
  std::vector<ByteReader> readers(incoming.begin(), incoming.end());
  std::vector<ReceivedList> received;
  for (std::size_t shard = 0; shard < sharding_.num_shards(); ++shard) {
    const std::size_t sender = sharding_.rank_of(shard);
    for (const std::size_t merged : merged_into) {
      if (splitting_ranks_[merged] != workers_.ranks.rank()) continue;
      received.push_back({.sender = sender, .merged = merged, .size = readers[sender].varint()});
      const std::vector<std::uint32_t> more = readers[sender].array<std::uint32_t>();
      words[merged].insert(words[merged].end(), more.begin(), more.end());
    }
  }
  return received;
}

/// Sends the component of each group back to the rank that holds the group, and stores the ones received.
void TopicGroups::return_components(std::span<const std::size_t> merged_into, std::vector<Bytes> outgoing) {
  const std::vector<Bytes> incoming = workers_.ranks.exchange(std::move(outgoing));
  std::vector<std::size_t> taken(incoming.size());
  for (std::vector<GroupList>& lists : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k) {
      const std::size_t rank = splitting_ranks_[merged_into[k]];
      const char* const first = incoming[rank].data() + taken[rank];
      lists[k].components.assign(first, first + lists[k].size);
      taken[rank] += lists[k].size;
    }
  }
}

std::vector<std::int64_t> TopicGroups::split(std::span<const std::size_t> merged_into,
                                             const LeaveOneOut& likelihood, std::uint64_t seed) {
  std::vector<std::vector<std::uint32_t>> words(num_topics_);
  const std::vector<std::size_t> own = assign_to_ranks(merged_into);
  const std::vector<ReceivedList> received = gather_words(merged_into, words);
  std::vector<Split> splits(num_topics_);
  run_on_all_ranks(workers_.ranks, [&] {
    std::vector<Unshared<Splitter>> splitters(workers_.threads.size(),
                                              {likelihood, chain_.counts().tiling.num_words});
    workers_.threads.for_each(own.size(), [&](std::size_t at, std::size_t worker) {
      const std::size_t merged = own[at];
      splits[merged] = splitters[worker].split(std::exchange(words[merged], {}), combine(seed, merged));
    });
  });

  std::vector<Bytes> outgoing(workers_.ranks.size());
  std::vector<std::size_t> sent(num_topics_);
  for (const ReceivedList& list : received) {
    const std::span components =
        std::span(splits[list.merged].components).subspan(sent[list.merged], list.size);
    outgoing[list.sender].append(components.begin(), components.end());
    sent[list.merged] += list.size;
  }
  return_components(merged_into, std::move(outgoing));

  std::vector<std::int64_t> gains(num_topics_);
  for (std::size_t merged = 0; merged < num_topics_; ++merged)
    gains[merged] = std::llround(splits[merged].gain);
  workers_.ranks.allreduce_sum(gains);
  return gains;
}

void TopicGroups::move_to(std::span<const Halves> halves) {
  workers_.threads.for_each(shards_.size(), [&](std::size_t local, std::size_t) {
    struct Cursor {
      const std::uint8_t* next_component;
      std::size_t last_document = SIZE_MAX;
    };
    std::vector<Cursor> cursors;
    for (const GroupList& listed : shards_[local]) cursors.push_back({listed.components.data()});
    Shard& shard = chain_.shards()[local];
    Assignments assignments(shard);
    for (std::size_t document = 0; document < shard.documents.size(); ++document) {
      for (TopicId& topic : assignments.of(document)) {
        Cursor& cursor = cursors[to_index(topic)];
        // The first token that a document has in a topic starts that topic's next group.
        cursor.next_component += std::exchange(cursor.last_document, document) != document ? 1 : 0;
        topic = halves[to_index(topic)][cursor.next_component[-1]];
      }
    }
    assignments.store();
  });
  chain_.recount();
}

}  // namespace adlda
