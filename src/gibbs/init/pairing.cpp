#include "gibbs/init/pairing.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace adlda {
namespace {

/// Each topic proposes this many partners for a merge, because its best partners may already have been paired
/// with other topics when its turn comes.
constexpr std::size_t proposals_per_topic = 128;
/// Roughly the most pairs whose gains one thread keeps in memory at a time. With many topics, the work is
/// divided into more parts to stay near this limit.
constexpr std::size_t max_pairs_held = std::size_t{1} << 20;

bool is_cheaper(const TopicPair& a, const TopicPair& b) {
  return std::tie(a.loss, a.first, a.second) < std::tie(b.loss, b.first, b.second);
}

/// Computes how much the word terms of the log-likelihood would rise if two topics were merged. The result
/// has a row for each topic k that belongs to `part`, and column j of that row holds the gain from merging k
/// with topic j, for j > k. Only words that occur in both topics contribute.
std::vector<double> word_term_gains(const TopicWordCounts& counts, const LeaveOneOut& likelihood, Part part) {
  const std::size_t num_topics = counts.tiling.num_topics;
  std::vector<double> gains(divide_up(num_topics, part.count) * num_topics);
  std::vector<double*> rows(num_topics);
  for (std::size_t k = part.index; k < num_topics; k += part.count)
    rows[k] = &gains[k / part.count * num_topics];
  struct Entry {
    std::uint32_t topic;
    std::uint32_t count;
    double alone;  // The word's term in this topic without a merge.
  };
  std::vector<Entry> entries(num_topics);
  counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    // The cells are in order of topic, and a topic is paired only with later ones, so the cells before this
    // part's first topic are not needed.
    row = {std::ranges::find_if(row, [&](TopicCount cell) { return rows[to_index(cell.topic)] != nullptr; }),
           row.end()};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto count = static_cast<std::uint32_t>(row[i].count);
      entries[i] = {.topic = static_cast<std::uint32_t>(to_index(row[i].topic)),
                    .count = count,
                    .alone = likelihood.word_term(count)};
    }
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Entry own = entries[i];
      double* const own_gains = rows[own.topic];
      if (own_gains == nullptr) continue;
      for (const Entry& other : std::span(entries).subspan(i + 1, row.size() - i - 1))
        own_gains[other.topic] += likelihood.word_term(own.count + other.count) - own.alone - other.alone;
    }
  });
  return gains;
}

/// For each topic in this rank's share, lists its cheapest merges with higher-numbered topics. The proposals
/// of one topic are adjacent in the result, in order of increasing loss.
Bytes propose_pairs(const TopicWordCounts& counts, std::span<const std::int64_t> document_counts,
                    const LeaveOneOut& likelihood, Workers workers) {
  const std::size_t num_topics = document_counts.size();
  const auto size_term = [&](std::int64_t tokens, std::int64_t documents) {
    return likelihood.size_term(static_cast<std::uint64_t>(tokens), static_cast<std::uint64_t>(documents));
  };
  std::vector<double> alone(num_topics);
  for (std::size_t k = 0; k < num_topics; ++k)
    alone[k] = size_term(counts.topic_totals[k], document_counts[k]);

  std::vector<std::vector<TopicPair>> proposed(num_topics);
  const auto propose = [&](Part part, std::size_t) {
    const std::vector<double> gains = word_term_gains(counts, likelihood, part);
    std::vector<TopicPair> pairs;
    for (std::size_t first = part.index; first < num_topics; first += part.count, pairs.clear()) {
      for (std::size_t second = first + 1; second < num_topics; ++second) {
        const double merged = size_term(counts.topic_totals[first] + counts.topic_totals[second],
                                        document_counts[first] + document_counts[second]);
        pairs.push_back(
            {.loss = alone[first] + alone[second] - merged - gains[first / part.count * num_topics + second],
             .first = static_cast<std::uint32_t>(first),
             .second = static_cast<std::uint32_t>(second)});
      }
      proposed[first].resize(std::min(proposals_per_topic, pairs.size()));
      std::ranges::partial_sort_copy(pairs, proposed[first], is_cheaper);
    }
  };
  for_each_part(workers, propose, divide_up(num_topics * num_topics, max_pairs_held * workers.ranks.size()));
  Bytes all;
  all.reserve(divide_up(num_topics, workers.ranks.size()) * proposals_per_topic * sizeof(TopicPair));
  for (const std::vector<TopicPair>& pairs : proposed)
    all.append(reinterpret_cast<const char*>(pairs.data()), std::span(pairs).size_bytes());
  return all;
}

}  // namespace

std::vector<TopicPair> cheapest_pairs(const TopicWordCounts& counts,
                                      std::span<const std::int64_t> document_counts,
                                      const LeaveOneOut& likelihood, std::size_t wanted, Workers workers) {
  std::vector<TopicPair> proposed;
  proposed.reserve(document_counts.size() * proposals_per_topic);
  for (const Bytes& part :
       workers.ranks.all_gather(propose_pairs(counts, document_counts, likelihood, workers))) {
    for (ByteReader in(part); !in.done();) proposed.push_back(in.fixed<TopicPair>());
  }

  // The queue holds the position of each topic's cheapest remaining proposal. Only a few of the proposals are
  // ever examined, so this is less work than sorting them all.
  const auto is_costlier = [&](std::size_t a, std::size_t b) { return is_cheaper(proposed[b], proposed[a]); };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(is_costlier)> next(is_costlier);
  const auto starts_topic = [&](std::size_t at) {
    return at == 0 || at == proposed.size() || proposed[at].first != proposed[at - 1].first;
  };
  for (std::size_t at = 0; at < proposed.size(); ++at) {
    if (starts_topic(at)) next.push(at);
  }
  std::vector<TopicPair> chosen;
  std::vector<bool> is_taken(document_counts.size());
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
    // The partner is taken, so move on to this topic's next proposal whose partner is still free.
    while (!starts_topic(++at) && is_taken[proposed[at].second]) {
    }
    if (!starts_topic(at)) next.push(at);
  }
  return chosen;
}

}  // namespace adlda
