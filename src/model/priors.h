#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "options/table.h"

namespace adlda {

/// The Dirichlet priors: alpha on a document's topics, for each topic; beta on a topic's words, for each
/// word.
struct Priors {
  std::vector<double> alpha;
  double beta = 0;

  std::size_t num_topics() const { return alpha.size(); }
  double alpha_sum() const { return std::accumulate(alpha.begin(), alpha.end(), 0.0); }
};

/// Which priors a trainer learns. The others stay as they start.
struct LearnedPriors {
  bool alpha = false;
  bool beta = false;
};

/// Kernels work in single precision, so they take a smaller prior as this. Learning stops here too.
constexpr double min_prior = 1e-12;
inline float kernel_prior(double prior) { return static_cast<float>(std::max(prior, min_prior)); }

}  // namespace adlda
