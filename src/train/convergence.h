#pragma once

#include <vector>

#include "base/bytes.h"

namespace adlda {

/// The rule that ends a run whose sweeps were not given, and a mixture's sweeps of LDA. It sees only the
/// chain's likelihood.
class ConvergenceTest {
 public:
  /// It looks after every so many sweeps.
  static constexpr std::uint64_t interval = 10;

  ConvergenceTest(double tokens, bool has_deep_init);
  /// What `write` stored, so that a run ends by the rule that it began with.
  explicit ConvergenceTest(std::string_view stored);
  void write(Bytes& out) const;

  void record(double log_likelihood_per_token) { likelihoods_.push_back(log_likelihood_per_token); }
  /// The sweep of the last likelihood that was recorded.
  std::uint64_t sweeps() const { return interval * likelihoods_.size(); }
  /// Whether the last sweeps have added too little to go on.
  bool has_converged() const { return sweeps() >= min_sweeps_ && gain() < min_gain_; }
  /// The sweep after which it will probably say so.
  std::uint64_t expected_sweeps() const;

 private:
  double gain() const;

  double min_gain_;
  std::uint64_t min_sweeps_;
  std::uint64_t usual_sweeps_;
  std::vector<double> likelihoods_;
};

}  // namespace adlda
