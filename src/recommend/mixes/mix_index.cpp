#include "recommend/mixes/mix_index.h"

namespace adlda {
namespace {

DuplicateChains duplicates_of(const Mixes& mixes) {
  DuplicateChains chains;
  for (std::size_t at = 0; at < mixes.size(); ++at) chains.add(id_at<CandidateId>(at), as_chars(mixes[at]));
  return chains;
}

}  // namespace

MixIndex::MixIndex(const Mixes& mixes, ThreadPool& threads)
    : mixes_(mixes),
      duplicates_(duplicates_of(mixes)),
      bounds_(mixes.size(), max_topics, threads, [&](CandidateId candidate, const auto& add) {
        if (!duplicates_.is_first(candidate)) return;
        for (const MixEntry entry : mixes[to_index(candidate)])
          add(feature_at(to_index(entry.topic)), entry.root);
      }) {}

std::vector<std::vector<Scored<CandidateId>>> MixIndex::top(std::span<const MixQuery> queries,
                                                            std::size_t limit) const {
  std::vector<BoundIndex::Scan> scans;
  for (const MixQuery& query : queries) {
    std::vector<std::pair<FeatureId, double>> values;
    for (const MixEntry entry : query.mix)
      values.emplace_back(feature_at(to_index(entry.topic)), double{entry.root});
    scans.emplace_back(bounds_, values);
  }
  std::vector<TopMatches<CandidateId>> lists(queries.size(), TopMatches<CandidateId>(limit));
  alignas(64) BoundIndex::Bounds bounds{};
  std::vector<double> query_roots(max_topics);
  for (std::size_t first = 0; first < mixes_.size(); first += BoundIndex::block_size) {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      for (const MixEntry entry : queries[i].mix) query_roots[to_index(entry.topic)] = entry.root;
      scans[i].visit(first, bounds, [&](CandidateId candidate, std::uint16_t) {
        Scored<CandidateId> scored{.id = candidate, .score = 0};
        for (const MixEntry entry : mixes_[to_index(candidate)])
          scored.score += entry.root * query_roots[to_index(entry.topic)];
        for (; scored.id != no_candidate && lists[i].wants(scored); scored.id = duplicates_.next(scored.id)) {
          if (queries[i].allows(scored.id)) lists[i].add(scored);
        }
        return scans[i].bound_for(lists[i].min_score());
      });
      for (const MixEntry entry : queries[i].mix) query_roots[to_index(entry.topic)] = 0;
    }
  }
  std::vector<std::vector<Scored<CandidateId>>> matches(queries.size());
  std::ranges::transform(lists, matches.begin(), &TopMatches<CandidateId>::sorted);
  return matches;
}

std::vector<std::size_t> shared_topics(std::span<const MixEntry> a, std::span<const MixEntry> b,
                                       std::size_t limit) {
  TopMatches<std::size_t> parts(limit);
  for (const MixEntry first : a) {
    for (const MixEntry second : b) {
      if (first.topic == second.topic) parts.add({to_index(first.topic), first.root * second.root});
    }
  }
  return parts.sorted_ids();
}

}  // namespace adlda
