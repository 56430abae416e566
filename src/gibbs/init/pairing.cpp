#include "gibbs/init/pairing.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace adlda {
namespace {

/// Each topic proposes this many partners, in case the best are taken.
constexpr std::size_t proposals = 128;
/// The pairs whose gains one thread holds at a time.
constexpr std::size_t max_pairs_held = std::size_t{1} << 20;

bool is_cheaper(const TopicPair& a, const TopicPair& b) {
  return std::tie(a.loss, a.first, a.second) < std::tie(b.loss, b.first, b.second);
}

/// For each topic that `part` takes, a row of what the words gain if it is joined with each later topic.
std::vector<double> gains_of_words(const TopicWordCounts& counts, const LeaveOneOut& measure, Part part) {
  const std::size_t num_topics = counts.tiling.num_topics;
  std::vector<double> gains(divide_up(num_topics, part.count) * num_topics);
  std::vector<double*> rows(num_topics);
  for (std::size_t k = part.index; k < num_topics; k += part.count)
    rows[k] = &gains[k / part.count * num_topics];
  struct Entry {
    std::uint32_t topic;
    std::uint32_t count;
    double alone;
  };
  std::vector<Entry> entries(num_topics);
  counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    row = {std::ranges::find_if(row, [&](TopicCount cell) { return rows[to_index(cell.topic)] != nullptr; }),
           row.end()};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto count = static_cast<std::uint32_t>(row[i].count);
      entries[i] = {static_cast<std::uint32_t>(to_index(row[i].topic)), count, measure.of_word(count)};
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Entry own = entries[i];
      double* const own_gains = rows[own.topic];
      if (own_gains == nullptr) continue;
      for (const Entry& other : std::span(entries).subspan(i + 1, row.size() - i - 1))
        own_gains[other.topic] += measure.of_word(own.count + other.count) - own.alone - other.alone;
    }
  });
  return gains;
}

/// From this rank's share of the topics. Each topic's proposals follow one another, the cheapest first.
std::vector<TopicPair> propose_pairs(const TopicWordCounts& counts, std::span<const std::int64_t> groups,
                                     const LeaveOneOut& measure, Workers workers) {
  const std::size_t num_topics = groups.size();
  const auto of_size = [&](std::int64_t tokens, std::int64_t documents) {
    return measure.of_size(static_cast<std::uint64_t>(tokens), static_cast<std::uint64_t>(documents));
  };
  std::vector<double> alone(num_topics);
  for (std::size_t k = 0; k < num_topics; ++k) alone[k] = of_size(counts.topic_totals[k], groups[k]);

  std::vector<std::vector<TopicPair>> proposed(num_topics);
  const auto propose = [&](Part part, std::size_t) {
    const std::vector<double> gains = gains_of_words(counts, measure, part);
    std::vector<TopicPair> pairs;
    for (std::size_t first = part.index; first < num_topics; first += part.count, pairs.clear()) {
      for (std::size_t second = first + 1; second < num_topics; ++second) {
        const double joined =
            of_size(counts.topic_totals[first] + counts.topic_totals[second], groups[first] + groups[second]);
        pairs.push_back(
            {alone[first] + alone[second] - joined - gains[first / part.count * num_topics + second],
             static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
      }
      proposed[first].resize(std::min(proposals, pairs.size()));
      std::ranges::partial_sort_copy(pairs, proposed[first], is_cheaper);
    }
  };
  for_each_part(workers, propose, divide_up(num_topics * num_topics, max_pairs_held * workers.ranks.size()));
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

  // Each topic's cheapest proposal that is left. Few are ever reached, so they are not all sorted.
  const auto is_dearer = [&](std::size_t a, std::size_t b) { return is_cheaper(proposed[b], proposed[a]); };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(is_dearer)> next(is_dearer);
  const auto starts_topic = [&](std::size_t at) {
    return at == 0 || at == proposed.size() || proposed[at].first != proposed[at - 1].first;
  };
  for (std::size_t at = 0; at < proposed.size(); ++at) {
    if (starts_topic(at)) next.push(at);
  }
  std::vector<TopicPair> chosen;
  std::vector<bool> is_taken(groups.size());
  while (chosen.size() < wanted && !next.empty()) {
    std::size_t at = next.top();
    next.pop();
    const TopicPair pair = proposed[at];
    if (is_taken[pair.first]) continue;
    if (!is_taken[pair.second]) {
      is_taken[pair.first] = is_taken[pair.second] = true;
      chosen.push_back(pair);
      continue;
    }
    while (!starts_topic(++at) && is_taken[proposed[at].second]) {
    }
    if (!starts_topic(at)) next.push(at);
  }
  return chosen;
}

}  // namespace adlda
