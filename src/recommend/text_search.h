#pragma once

#include <vector>

#include "recommend/shortlist.h"

namespace adlda {

/// Finds the candidates whose text is most similar to one profile. The results are those of an exhaustive
/// search. A thread may have only one TextSearch at a time, because they would share a thread-local array.
class TextSearch {
 public:
  TextSearch(const Candidates& candidates, const Profile& profile, const ListRules& rules);
  TextSearch(const TextSearch&) = delete;
  TextSearch& operator=(const TextSearch&) = delete;
  ~TextSearch();

  double similarity(CandidateId candidate) const;
  /// Returns the recommended list, best first. Some of its places are reserved for each of the profile's
  /// interests.
  std::vector<ScoredCandidate> list() const;
  /// Returns the `count` best candidates and the best for each of the profile's interests, without checking
  /// for repeated stories. Some may be there twice.
  std::vector<CandidateId> nearest(std::size_t count) const;

 private:
  /// The best candidates whose main topic is `topic`, or the best of all if there is no topic. They compete
  /// for `places` places in the list.
  struct Pool {
    std::optional<TopicId> topic;
    std::size_t places;
    TopMatches<CandidateId> best;
    std::uint16_t min_bound = 1;
  };

  /// One pool for each interest that has places, and last one of `size` for all candidates.
  std::vector<Pool> filled_pools(std::size_t oversampling, std::size_t size) const;
  void fill(std::span<Pool> pools) const;
  void offer(CandidateId first_duplicate, double similarity, Pool& pool) const;

  const Candidates& candidates_;
  const Profile& profile_;
  const ListRules& rules_;
  std::vector<std::pair<FeatureId, double>> values_;
  /// The same values as `values_`, in a dense thread-local array that the destructor sets back to 0.
  std::vector<double>& by_feature_;
};

/// The features that both vectors have, each with what it adds to their dot product.
std::vector<Scored<FeatureId>> shared_features(std::span<const ProfileFeature> a,
                                               std::span<const ProfileFeature> b);

}  // namespace adlda
