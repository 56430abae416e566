#pragma once

#include "options/choices.h"

#include <functional>
#include <vector>

#include "recommend/candidates.h"
#include "recommend/top_matches.h"

namespace adlda {

struct TextQuery {
  const Profile& profile;
  std::size_t top;
  double topic_weight;
  RepeatedMatches repeats;
  std::function<bool(std::size_t)> allows;
};

/// Finds a query's matches, with the same result as an exhaustive search. Each thread needs its own.
class TextSearch {
 public:
  TextSearch(const Candidates& candidates, const Profiler& profiler)
      : candidates_(candidates), profiler_(profiler), values_(profiler.num_features()) {}

  /// The best first. Each of the profile's interests has some places, and no id comes twice.
  std::vector<Match> top(const TextQuery& query);

 private:
  /// The best candidates of one interest, or of all, from which some places of the list are filled.
  struct Pool {
    std::optional<TopicId> topic;
    std::size_t places;
    TopMatches best;
    std::uint16_t least_bound = 1;
  };

  void fill(std::vector<Pool>& pools, const TextQuery& query);
  void offer(std::size_t first_duplicate, double similarity, Pool& pool, const TextQuery& query) const;
  std::optional<std::vector<Match>> choose(std::span<const Pool> pools, const TextQuery& query) const;

  const Candidates& candidates_;
  const Profiler& profiler_;
  std::vector<double> values_;  // By feature: the query's.
};

/// The features with ids in [`first`, `end`) that add most to the dot product, the largest first.
std::vector<std::size_t> shared_features(std::span<const Feature> a, std::span<const Feature> b,
                                         std::size_t first, std::size_t end, std::size_t limit);

}  // namespace adlda
