#include "gibbs/init/topic_groups.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/random.h"
#include "base/shuffle.h"
#include "gibbs/init/splitting.h"

namespace adlda {
namespace {

/// The groups that one shard has in one topic, on their way to be split.
struct SentGroups {
  std::uint32_t merged;  // The merged topic that they are part of.
  std::uint32_t shard;
  std::uint32_t topic;
  std::size_t num_groups;
  std::string_view words;
};

/// Splits each merged topic of which `inbox` has groups, and tells the shards their groups' components.
void split_topics(const Inbox& inbox, Splitter splitter, std::uint64_t seed, std::span<std::int64_t> gains,
                  Outbox& by_shard) {
  std::vector<SentGroups> lists;
  inbox.for_each([&](ByteReader& in) {
    const auto [merged, shard, topic] = in.fixed<std::array<std::uint32_t, 3>>();
    lists.push_back({merged, shard, topic, in.varint(), in.string()});
  });
  // In the order of the shards, so that the splits do not depend on the ranks and threads.
  std::ranges::sort(lists, {},
                    [](const SentGroups& list) { return std::tie(list.merged, list.shard, list.topic); });
  std::vector<std::uint32_t> words;
  for (auto first = lists.begin(), end = first; first != lists.end(); first = end, words.clear()) {
    for (; end != lists.end() && end->merged == first->merged; ++end) {
      const std::size_t before = words.size();
      words.resize(before + end->words.size() / sizeof(std::uint32_t));
      end->words.copy(reinterpret_cast<char*>(&words[before]), end->words.size());
    }
    const Split split = splitter.split(words, combine(seed, std::size_t{first->merged}));
    gains[first->merged] = std::llround(split.gain);
    ByteReader components(
        std::string_view(reinterpret_cast<const char*>(split.components.data()), split.components.size()));
    for (const SentGroups& list : std::span(first, end)) {
      put_varint(by_shard[list.shard], list.topic);
      put_string(by_shard[list.shard], components.take(list.num_groups));
    }
  }
}

}  // namespace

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

TopicGroups::ShardGroups TopicGroups::list_groups(Shard& shard, const Documents& documents) {
  const std::size_t num_topics = shard.tiling.num_topics;
  ShardGroups groups{std::vector<std::uint32_t>(shard.num_tokens),
                     std::vector<std::size_t>(num_topics + 1),
                     {},
                     std::vector<std::size_t>(num_topics + 1),
                     std::vector<std::size_t>(num_topics)};
  Assignments assignments(shard);
  for (std::size_t index = 0; index < shard.documents.size(); ++index) {
    for (const TopicId topic : assignments.of(index)) ++groups.word_starts[to_index(topic) + 1];
  }
  std::partial_sum(groups.word_starts.begin(), groups.word_starts.end(), groups.word_starts.begin());
  std::vector<std::size_t> next = groups.word_starts;
  documents.for_each([&](std::size_t index, std::vector<Term>& terms) {
    round_weights(terms);
    const std::span<TopicId> topics = assignments.of(index);
    const TopicId* topic = topics.data();
    for (const Term& term : terms) {
      for (auto left = static_cast<std::size_t>(term.weight); left > 0; --left)
        groups.words[next[to_index(*topic++)]++] = static_cast<std::uint32_t>(to_index(term.word));
    }
    // End this document's group in each topic that it uses. A topic can come up several times here, so its
    // group is counted only if the end bit is not set yet.
    for (const TopicId used : topics) {
      std::uint32_t& last = groups.words[next[to_index(used)] - 1];
      groups.group_starts[to_index(used) + 1] += last < group_end_bit ? 1 : 0;
      last |= group_end_bit;
    }
  });
  std::partial_sum(groups.group_starts.begin(), groups.group_starts.end(), groups.group_starts.begin());
  return groups;
}

std::vector<std::int64_t> TopicGroups::sizes(bool only_second) const {
  std::vector<std::int64_t> sums(num_topics_);
  for (const ShardGroups& groups : shards_) {
    for (std::size_t k = 0; k < num_topics_; ++k)
      sums[k] += static_cast<std::int64_t>(only_second ? groups.num_second[k]
                                                       : groups.group_starts[k + 1] - groups.group_starts[k]);
  }
  workers_.ranks.allreduce_sum(sums);
  return sums;
}

/// Decides which part splits each merged topic. To balance the work, it takes the topics from largest to
/// smallest, and gives each to the part that has the fewest tokens so far.
std::vector<std::size_t> TopicGroups::assign_to_parts(std::span<const std::size_t> merged_into,
                                                      std::size_t num_parts) const {
  std::vector<std::int64_t> tokens(num_topics_);
  for (std::size_t k = 0; k < num_topics_; ++k) tokens[merged_into[k]] += chain_.counts().topic_totals[k];
  std::vector<std::size_t> order(num_topics_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t merged) { return tokens[merged]; });
  std::vector<std::int64_t> loads(num_parts);
  std::vector<std::size_t> parts(num_topics_);
  for (const std::size_t merged : order) {
    parts[merged] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
    loads[parts[merged]] += tokens[merged];
  }
  return parts;
}

std::vector<std::int64_t> TopicGroups::split(std::span<const std::size_t> merged_into,
                                             const LeaveOneOut& likelihood, std::uint64_t seed) {
  const std::size_t num_parts = EqualParts(workers_).size;
  const std::vector<std::size_t> parts = assign_to_parts(merged_into, num_parts);
  std::vector<Inbox> to_split =
      shuffle(workers_, shards_.size(), num_parts, [&](std::size_t local, std::size_t, Outbox& outbox) {
        constexpr std::size_t max_header_bytes = 32;
        const ShardGroups& groups = shards_[local];
        const std::vector<std::uint32_t> words = std::move(shards_[local].words);
        const auto words_of = [&](std::size_t k) {
          return std::string_view(
              reinterpret_cast<const char*>(words.data() + groups.word_starts[k]),
              (groups.word_starts[k + 1] - groups.word_starts[k]) * sizeof(std::uint32_t));
        };
        std::vector<std::size_t> sizes(num_parts);
        for (std::size_t k = 0; k < num_topics_; ++k)
          sizes[parts[merged_into[k]]] += max_header_bytes + words_of(k).size();
        for (std::size_t k = 0; k < num_topics_; ++k) {
          if (words_of(k).empty()) continue;
          Bytes& part = outbox[parts[merged_into[k]]];
          part.reserve(sizes[parts[merged_into[k]]]);
          for (const std::size_t number : {merged_into[k], sharding_.shard_at(local), k})
            put_fixed(part, static_cast<std::uint32_t>(number));
          put_varint(part, groups.group_starts[k + 1] - groups.group_starts[k]);
          put_string(part, words_of(k));
        }
      });
  std::vector<std::int64_t> gains(num_topics_);
  std::vector<Inbox> results = shuffle(
      workers_, to_split.size(), sharding_.num_shards(), [&](std::size_t part, std::size_t, Outbox& outbox) {
        split_topics(std::exchange(to_split[part], {}), {likelihood, chain_.counts().tiling.num_words}, seed,
                     gains, outbox);
      });
  workers_.threads.for_each(shards_.size(), [&](std::size_t local, std::size_t) {
    ShardGroups& groups = shards_[local];
    groups.components.resize(groups.group_starts.back());
    std::exchange(results[local], {}).for_each([&](ByteReader& in) {
      const std::size_t k = in.varint();
      const std::string_view components = in.string();
      std::ranges::copy(components, &groups.components[groups.group_starts[k]]);
      groups.num_second[k] = static_cast<std::size_t>(std::ranges::count(components, 1));
    });
  });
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
    const ShardGroups groups = std::move(shards_[local]);
    for (const std::size_t start : groups.group_starts) cursors.push_back({groups.components.data() + start});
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
