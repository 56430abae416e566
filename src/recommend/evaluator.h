#pragma once

#include <string>
#include <vector>

#include "recommend/recommender.h"

namespace adlda {

/// How well the lists at one topic weight match what users really chose. It holds the measures of one list,
/// or their sums or means over the queries.
struct ListQuality {
  double topic_weight = 0;
  /// The number of hits, divided by the smaller of N and the number of the query's true items.
  double recall = 0;
  double ndcg = 0;
};

constexpr std::array click_rows{"clicks", "most_clicked", "blend"};

struct TruthResult {
  std::uint64_t queries = 0;
  /// The quality of the search by text alone, in ascending order of topic weight.
  std::vector<ListQuality> by_weight;
  /// One entry for each name in `click_rows`. It is empty if there are no clicks.
  std::vector<ListQuality> with_clicks;
};

/// Measures recall and nDCG against the (query, item) pairs that were really chosen, at several topic
/// weights.
class Evaluator {
 public:
  /// Items of `truth` that are not among the candidates are left out, with a warning. `file` is the name that
  /// messages use for `truth`.
  Evaluator(Pairs truth, const Recommender& recommender, double topic_weight, std::string file,
            Messages& messages);

  /// Makes one query's list under each setting that is compared, and returns the quality of each. The result
  /// is empty if the query has no true items. Any rank and thread may call it.
  std::vector<ListQuality> judge(const Recommender::View& view, std::string_view id, const ListQuery& query,
                                 const ListRules& rules) const;
  // Only rank 0 calls these two. `add` sums up the results of `judge`, and `finish` returns the means.
  void add(std::string_view id, std::span<const ListQuality> judged);
  TruthResult finish(Messages& messages);

 private:
  Pairs truth_;
  std::string file_;
  TruthResult sums_;
  std::unordered_set<std::string> seen_;
};

}  // namespace adlda
