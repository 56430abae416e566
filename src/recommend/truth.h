#pragma once

#include <string>
#include <vector>

#include "recommend/pairs.h"
#include "recommend/text_search.h"

namespace adlda {

/// How well lists at one weight of the topics hold what was really chosen: means over the queries.
struct ListQuality {
  double topic_weight = 0;
  double recall = 0;  // Hits over the smaller of N and the query's true items.
  double ndcg = 0;
};

/// Words alone, topics alone, `own`, and enough between them to find the best.
std::vector<double> weights_to_try(double own);

/// One query's part of those means. `truth` is not empty.
ListQuality judge_list(std::span<const Match> list, const Candidates& candidates,
                       const std::unordered_set<std::string>& truth, std::size_t top);

/// Takes the ids that no candidate has out of `truth`, and returns them.
std::vector<std::string> drop_unknown_items(Pairs& truth, const Candidates& candidates);

}  // namespace adlda
