#pragma once

#include <span>
#include <vector>

// Fits a Dirichlet to the mean logarithms of its draws, by Newton's method on the likelihood (Minka, 2000).
namespace adlda {

/// The floor of a learned prior. It also bounds E[ln theta], which is summed in fixed point.
constexpr double min_learned_prior = 1e-4;

/// Iterates from `alpha`. The Hessian is a diagonal plus a constant, so a step takes linear time (Blei, Ng
/// and Jordan, 2003, appendix A).
std::vector<double> fit_dirichlet(std::span<const double> mean_logs, std::vector<double> alpha);

/// The same for a symmetric Dirichlet with `size` components, iterating from `value`.
double fit_symmetric_dirichlet(double mean_log, std::size_t size, double value);

}  // namespace adlda
