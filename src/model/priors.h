#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/limits.h"

namespace adlda {

/// The Dirichlet priors: per-topic alpha on document-topic mixes, symmetric beta on topic-word distributions.
struct Priors {
  std::vector<double> alpha;
  double beta = 0;

  std::size_t num_topics() const { return alpha.size(); }
  double alpha_sum() const { return std::accumulate(alpha.begin(), alpha.end(), 0.0); }
};

/// Which priors a trainer optimizes. The others keep their initial values.
struct LearnedPriors {
  bool alpha = false;
  bool beta = false;
};

/// Kernels use single precision, so smaller priors are clamped to this. So are optimized priors.
constexpr double min_prior = 1e-12;
inline float kernel_prior(double prior) { return static_cast<float>(std::max(prior, min_prior)); }

/// The prior of each word in a mixture's topics, where a stored file has none.
constexpr double plain_mixture_prior = 0.3;
constexpr std::string_view mixture_prior_section = "mixture-prior";

}  // namespace adlda
