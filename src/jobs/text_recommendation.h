#include <map>

#include "recommend/lists.h"
#include "recommend/truth.h"
#include "records/input.h"

#pragma once

namespace adlda {

/// What a program can give to recommending beside its options.
struct RecommendingExtras {
  bool is_one_source = false;  // Whether the same supplied records stand on both sides, under two names.
  std::map<std::string, PairLog>
      logs{};  // By the name that stands for the file of exclusions or of the truth.
};

/// Collective. Hands each query's list to `visit` on rank 0. Where a truth is given, it returns the lists'
/// quality there instead.
TruthResult recommend_from_text(const TopicModel& model, Input input, const RecommendingExtras& extras,
                                Workers workers, const ListsVisitor& visit, Messages& messages);

}  // namespace adlda
