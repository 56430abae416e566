#pragma once

#include <string>
#include <vector>

#include "recommend/recommender.h"

namespace adlda {

/// The quality of the lists at one topic weight, against what users really chose: means over the queries.
struct ListQuality {
  double topic_weight = 0;
  double recall = 0;  // Hits over the smaller of N and the query's true items.
  double ndcg = 0;
};

constexpr std::array click_rows{"clicks", "most_clicked", "blend"};

struct TruthResult {
  std::uint64_t queries = 0;
  std::vector<ListQuality> by_weight;    // Of the text alone, ascending.
  std::vector<ListQuality> with_clicks;  // As `click_rows` names them, if there are clicks.
};

/// Measures lists against the pairs that were really chosen, at several weights of the topics.
class Evaluator {
 public:
  /// Leaves out the items that are no candidates, with a warning. `file` names the pairs in messages.
  Evaluator(Pairs truth, const Recommender::View& index, double topic_weight, std::string file,
            Messages& messages);

  /// For any rank and thread. The quality of each of the query's lists. Empty if it has no true items.
  std::vector<ListQuality> judge(std::string_view id, std::span<const AnalyzedPost> posts,
                                 const ListRules& rules) const;
  // On rank 0.
  void add(std::string_view id, std::span<const ListQuality> judged);
  TruthResult finish(Messages& messages);

 private:
  Pairs truth_;
  const Recommender::View& index_;
  std::string file_;
  TruthResult sums_;
  std::unordered_set<std::string> seen_;
};

}  // namespace adlda
