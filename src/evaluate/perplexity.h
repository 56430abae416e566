#pragma once

#include <optional>

#include "analysis/analyzer.h"
#include "corpus/corpus.h"

namespace adlda {

/// The probability of words under a document's mix. Not thread-safe.
class WordLikelihood {
 public:
  /// `model` must outlive it.
  explicit WordLikelihood(const TopicModel& model);

  /// ln p(`terms`) under the posterior mean of the mix of a document with these `counts`.
  double log_probability(const ExpectedCounts& counts, std::span<const Term> terms);

 private:
  const TopicModel& model_;
  double alpha_sum_;
  std::vector<double> prior_weights_;  // alpha_k / (n_k + V beta)
  double prior_sum_ = 0;
  std::vector<double> weights_;  // The same for the document's counts. All are 0 between calls.
};

/// Collective. Perplexity by document completion (see Wallach et al., 2009). A document's known tokens are
/// sorted by spelling; those at even positions fit its mix, and the others are scored. Returns nothing if no
/// token is scored. `held_out` must have raw counts, not weights.
std::optional<double> perplexity(const Analyzer& analyzer, const Corpus& held_out, Workers workers);

}  // namespace adlda
