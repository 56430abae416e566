#pragma once

#include "adlda/analysis.h"
#include "model/curation.h"
#include "model/model_counts.h"

namespace adlda {

// A short document has only a few topics. These types keep the work for it independent of K.

/// The expected number of a document's tokens in each topic.
struct ExpectedCounts {
  std::vector<TopicCount> listed;  // In any order, and each topic at most once.
  double unplaced = 0;             // The other tokens, which are spread over all topics as alpha is.

  /// Lists the counts that are not 0.
  static ExpectedCounts from_dense(std::span<const double> by_topic);
};

class MixPrior;

/// A document's topic shares. The share of topic k is its listed value, if it has one, plus `prior_weight`
/// times `prior->shares()[k]`.
struct TopicMix {
  std::vector<TopicCount> listed;
  double prior_weight = 0;
  const MixPrior* prior = nullptr;  // Null for a document with no known word, which has no shares.

  bool empty() const { return prior == nullptr; }
  /// The largest share. Of equal ones, it is that of the lowest topic. The mix must not be empty.
  TopicShare largest() const;
  /// The shown topics that reach `min_share`, largest first, or else the largest alone.
  std::vector<TopicShare> largest(double min_share) const;
  /// By topic.
  std::vector<double> dense() const;
};

/// A Dirichlet prior on mixes, with the user's merges and hiding applied.
class MixPrior {
 public:
  /// `alpha` may be all zeros, and a mix is then just the normalized counts.
  MixPrior(std::span<const double> alpha, const Curation& curation);

  /// Each topic's share of the sum of alpha. Merged topics have passed theirs on, and hidden ones have none.
  std::span<const double> shares() const { return shares_; }
  /// The shown topics, from the largest of `shares` down.
  std::span<const TopicId> by_size() const { return by_size_; }

  /// The posterior mean. Merged topics pass their shares on, and hidden ones are left out before the shares
  /// are normalized. The result refers to this prior.
  TopicMix mix_of(ExpectedCounts counts) const;

 private:
  double alpha_sum_;
  std::vector<double> shares_;
  double shown_share_ = 0;  // The sum of `shares_`.
  std::vector<TopicId> by_size_;
  /// The shown topic that gets each topic's share. Empty if all topics are shown.
  std::vector<std::optional<TopicId>> targets_;
};

}  // namespace adlda
