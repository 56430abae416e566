#include "gibbs/init/pairing.h"

#include <algorithm>
#include <tuple>

namespace adlda {
namespace {

/// Each topic proposes this many partners, in case the best are taken.
constexpr std::size_t proposals = 128;

bool is_cheaper(const TopicPair& a, const TopicPair& b) {
  return std::tie(a.loss, a.first, a.second) < std::tie(b.loss, b.first, b.second);
}

/// The counts, arranged to find all that one topic shares with those after it.
class SharedWords {
 public:
  SharedWords(const TopicWordCounts& counts, const LeaveOneOut& measure)
      : measure_(measure), of_topic_(counts.tiling.num_topics) {
    counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
      if (row.size() < 2) return;
      const std::size_t end = cells_.size() + row.size();
      for (const TopicCount cell : row) {
        const auto count = static_cast<std::uint32_t>(cell.count);
        of_topic_[to_index(cell.topic)].push_back({cells_.size(), end});
        cells_.push_back({static_cast<std::uint32_t>(to_index(cell.topic)), count, measure.of_word(count)});
      }
    });
  }

  /// Element k is what the words gain if `topic` is joined with k.
  std::vector<double> gains_with(std::size_t topic) const {
    std::vector<double> gains(of_topic_.size());
    for (const auto& [at, end] : of_topic_[topic]) {
      const Entry own = cells_[at];
      for (const Entry& other : std::span(cells_).subspan(at + 1, end - at - 1))
        gains[other.topic] += measure_.of_word(own.count + other.count) - own.alone - other.alone;
    }
    return gains;
  }

 private:
  struct Entry {
    std::uint32_t topic;
    std::uint32_t count;
    double alone;
  };
  struct Place {
    std::size_t at;
    std::size_t end_of_word;
  };

  const LeaveOneOut& measure_;
  std::vector<Entry> cells_;
  std::vector<std::vector<Place>> of_topic_;
};

/// From this rank's share of the topics.
std::vector<TopicPair> propose_pairs(const TopicWordCounts& counts, std::span<const std::int64_t> groups,
                                     const LeaveOneOut& measure, Workers workers) {
  const std::size_t num_topics = groups.size();
  const SharedWords shared(counts, measure);
  const auto of_size = [&](std::int64_t tokens, std::int64_t documents) {
    return measure.of_size(static_cast<std::uint64_t>(tokens), static_cast<std::uint64_t>(documents));
  };
  std::vector<double> alone(num_topics);
  for (std::size_t k = 0; k < num_topics; ++k) alone[k] = of_size(counts.topic_totals[k], groups[k]);

  std::vector<std::vector<TopicPair>> proposed(num_topics);
  workers.threads.for_each(num_topics, [&](std::size_t first, std::size_t) {
    if (first % workers.ranks.size() != workers.ranks.rank()) return;
    const std::vector<double> gains = shared.gains_with(first);
    std::vector<TopicPair> pairs;
    for (std::size_t second = first + 1; second < num_topics; ++second) {
      const double joined =
          of_size(counts.topic_totals[first] + counts.topic_totals[second], groups[first] + groups[second]);
      pairs.push_back({alone[first] + alone[second] - joined - gains[second],
                       static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
    }
    proposed[first].resize(std::min(proposals, pairs.size()));
    std::ranges::partial_sort_copy(pairs, proposed[first], is_cheaper);
  });
  std::vector<TopicPair> all;
  for (const std::vector<TopicPair>& pairs : proposed) all.insert(all.end(), pairs.begin(), pairs.end());
  return all;
}

}  // namespace

std::vector<TopicPair> cheapest_pairs(const TopicWordCounts& counts, std::span<const std::int64_t> groups,
                                      const LeaveOneOut& measure, std::size_t wanted, Workers workers) {
  Bytes mine;
  put_array(mine, propose_pairs(counts, groups, measure, workers));
  std::vector<TopicPair> proposed;
  for (const Bytes& part : workers.ranks.all_gather(std::move(mine)))
    std::ranges::copy(ByteReader(part).array<TopicPair>(), std::back_inserter(proposed));
  std::ranges::sort(proposed, is_cheaper);

  std::vector<TopicPair> chosen;
  std::vector<bool> is_taken(groups.size());
  for (const TopicPair& pair : proposed) {
    if (chosen.size() == wanted) break;
    if (is_taken[pair.first] || is_taken[pair.second]) continue;
    is_taken[pair.first] = is_taken[pair.second] = true;
    chosen.push_back(pair);
  }
  return chosen;
}

}  // namespace adlda
