#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/priors.h"

namespace adlda {

/// The result of inference for one document.
struct TopicMix {
  double known = 0;  // Tokens.
  double unknown = 0;
  std::vector<double> shares;  // By topic. Empty, rather than the prior, if no word is known.
  /// For a model with categories: its name, which is empty for none, and the confidence.
  std::optional<std::pair<std::string_view, double>> category{};
};

/// Turns a document's expected tokens by topic into the posterior mean of its mix.
inline void counts_to_shares(std::span<double> counts, const Priors& priors) {
  double sum = 0;
  for (std::size_t k = 0; k < counts.size(); ++k) sum += counts[k] += priors.alpha[k];
  for (double& share : counts) share /= sum;
}

}  // namespace adlda
