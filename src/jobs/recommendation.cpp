#include "jobs/recommendation.h"

#include "base/communicator.h"
#include "jobs/mix_reading.h"
#include "logs/exclusions.h"
#include "recommend/mixes/mix_index.h"

namespace adlda {
namespace {

/// Queries are searched in batches, so that each block of the index is loaded into the cache once per batch.
constexpr std::size_t batch_size = 128;

struct MixRecommender {
  /// Fills `lists` for the queries from `first` on.
  void answer(std::size_t first, std::span<RecommendedList> lists) const {
    std::vector<MixQuery> batch;
    for (std::size_t query = first; query < first + lists.size(); ++query) {
      batch.push_back({queries[query],
                       [this, query, is_excluded = exclusions.of(queries.id(query))](CandidateId candidate) {
                         return !(is_one_file && candidates.id(to_index(candidate)) == queries.id(query)) &&
                                !is_excluded(candidates.id(to_index(candidate)));
                       }});
    }
    const std::vector<std::vector<Scored<CandidateId>>> found = index.top(batch, top);
    for (std::size_t i = 0; i < lists.size(); ++i) {
      lists[i].query = queries.id(first + i);
      for (const auto [candidate, score] : found[i])
        if (score >= min_score)
          lists[i].matches.push_back(
              {candidates.id(to_index(candidate)), score,
               shared_topics(batch[i].mix, candidates[to_index(candidate)], num_reasons)});
    }
  }

  const Mixes& queries;
  const Mixes& candidates;
  const Exclusions& exclusions;
  std::size_t top;
  double min_score;
  MixIndex index;
  bool is_one_file = queries.size() == candidates.size() && queries.fingerprint() == candidates.fingerprint();
};

}  // namespace

void recommend_from_mixes(const Input& options, ThreadPool& threads, const ListsVisitor& visit,
                          Messages& messages) {
  const PairLog log = PairLog::read(options, opt::exclude, messages);
  const Mixes queries = read_mixes(options[opt::queries], *options.guard);
  const bool is_one_name = options[opt::queries] == options[opt::candidates];
  const Mixes other = is_one_name ? Mixes() : read_mixes(options[opt::candidates], *options.guard);
  const Mixes& candidates = is_one_name ? queries : other;
  check_comparable(queries, candidates, options[opt::queries] + " and " + options[opt::candidates], messages);

  SingleProcess alone;
  const ForEachId ids = [&](const auto& visit_id) {
    for (std::size_t index = 0; index < candidates.size(); ++index) visit_id(candidates.id(index));
  };
  Exclusions exclusions(log.pairs(ids, alone, messages));
  const MixRecommender recommender{queries,
                                   candidates,
                                   exclusions,
                                   options[opt::top],
                                   options[opt::min_score],
                                   MixIndex(candidates, threads)};

  const std::size_t round_size = 4 * threads.size() * batch_size;
  for (std::size_t first = 0; first < queries.size(); first += round_size) {
    std::vector<RecommendedList> lists(std::min(round_size, queries.size() - first));
    threads.for_each(divide_up(lists.size(), batch_size), [&](std::size_t batch, std::size_t) {
      const std::size_t start = batch * batch_size;
      recommender.answer(first + start,
                         std::span(lists).subspan(start, std::min(batch_size, lists.size() - start)));
    });
    for (const RecommendedList& list : lists) exclusions.see_query(list.query);
    visit(lists);
  }
  exclusions.warn_if_unused(options, messages);
}

}  // namespace adlda
