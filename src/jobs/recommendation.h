#pragma once

#include <map>

#include "base/thread_pool.h"
#include "options/option.h"
#include "recommend/lists.h"
#include "recommend/truth.h"
#include "records/input.h"

namespace adlda {

/// For each mix of the queries' file, the most similar ones of the candidates' file.
void recommend_from_mixes(const Options& options, ThreadPool& threads, const ListsVisitor& visit,
                          Messages& messages);

/// Inputs that only a calling program can give, since no option holds them.
struct RecommendingExtras {
  bool is_one_source = false;  // Whether the same supplied records stand on both sides, under two names.
  std::map<std::string, PairLog> logs{};  // In-memory logs, by the name in `opt::exclude` or `opt::truth`.
};

/// Collective. Passes each query's list to `visit` on rank 0. With `opt::truth`, it returns the lists' recall
/// and nDCG there instead.
TruthResult recommend_from_text(const TopicModel& model, Input input, const RecommendingExtras& extras,
                                Workers workers, const ListsVisitor& visit, Messages& messages);

}  // namespace adlda
