#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/priors.h"

namespace adlda {

/// What inference says of one document.
struct TopicMix {
  double known = 0;  // Tokens.
  double unknown = 0;
  std::vector<double> shares;  // By topic. Empty if no word is known: the prior alone is no answer.
};

/// Turns a document's expected tokens by topic into the posterior mean of its mix.
inline void counts_to_shares(std::span<double> counts, const Priors& priors) {
  double sum = 0;
  for (std::size_t k = 0; k < counts.size(); ++k) sum += counts[k] += priors.alpha[k];
  for (double& share : counts) share /= sum;
}

}  // namespace adlda
