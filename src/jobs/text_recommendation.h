#pragma once

#include <functional>

#include "jobs/recommendation.h"
#include "recommend/truth.h"
#include "train/algorithms.h"

namespace adlda {

struct TextRecommendOptions {
  RecommendOptions sides;
  ReadOptions read;            // Of both.
  bool is_one_source = false;  // Whether supplied records stand on both sides, under two names.
  std::string query_group;
  std::string candidate_group;
  double topic_weight = default_topic_weight;
  RepeatedMatches repeats = RepeatedMatches::drop;
  std::optional<double> half_life;
  std::size_t excerpt_characters = 0;
  std::string truth_file;
  std::map<std::string, PairLog>
      supplied_pairs;  // By the name that stands for the file of exclusions or truth.
  InferenceOptions inference{.sweeps =
                                 6};  // Few, since inference takes most of the time and topics weigh little.
};

struct TruthResult {
  std::uint64_t queries = 0;
  std::vector<ListQuality> by_weight;  // Ascending.
};

/// Collective. Hands `write` a JSON line for each query on rank 0, in order and as they come. With a truth
/// file it writes nothing, and returns the lists' quality there.
TruthResult recommend_from_text(const TopicModel& model, const TextRecommendOptions& options, Workers workers,
                                const std::function<void(std::string_view)>& write, Messages& messages);

}  // namespace adlda
