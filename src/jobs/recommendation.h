#pragma once

#include "base/thread_pool.h"
#include "jobs/list_source.h"
#include "recommend/evaluator.h"
#include "recommend/lists.h"
#include "records/input.h"

namespace adlda {

/// For each mix of the queries' file, the most similar ones of the candidates' file.
void recommend_from_mixes(const Input& options, ThreadPool& threads, const ListsVisitor& visit,
                          Messages& messages);

/// Inputs that only a calling program can give, since no option holds them.
struct RecommendingExtras {
  bool is_one_source = false;  // Whether the same supplied records stand on both sides, under two names.
  bool are_queries_numbered = false;  // Whether their ids are only their positions, and so name no users.
  std::optional<std::vector<std::string>> users{};    // To answer, in place of all those of the clicks.
  std::optional<std::vector<std::string>> allowed{};  // The only ids that a list may hold.
};

/// Collective. Passes each query's list to `visit` on rank 0. With `opt::truth`, it returns the lists' recall
/// and nDCG there instead.
/// `opt::candidates` and `opt::clicks`, where they are given, are first added to the source.
TruthResult recommend_from_text(ListSource& source, const Input& input, const RecommendingExtras& extras,
                                Workers workers, const ListsVisitor& visit, Messages& messages);

}  // namespace adlda
