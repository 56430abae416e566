#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace adlda {

/// Rounded far above the last bit, in which the hosts' mathematical libraries may differ.
inline double portable_log(double x) { return std::round(std::log(x) * 0x1p20) * 0x1p-20; }

/// How well a topic predicts each of its tokens from all the others. Unlike the likelihood of the counts, it
/// does not reward a topic merely for being small.
class LeaveOneOut {
 public:
  LeaveOneOut(double beta, std::size_t num_words)
      : beta_(beta), beta_sum_(beta * static_cast<double>(num_words)), small_(4096) {
    for (std::size_t count = 1; count < small_.size(); ++count) small_[count] = term(count, beta);
  }

  /// A topic's log-likelihood is the sum of the first over its words, plus the second.
  double of_word(std::uint64_t count) const {
    return count < small_.size() ? small_[count] : term(count, beta_);
  }
  /// `groups` is the number of documents that use the topic, each of which had to choose it.
  double of_size(std::uint64_t tokens, std::uint64_t groups) const {
    return term(groups, 1) - term(tokens, beta_sum_);
  }

 private:
  static double term(std::uint64_t count, double prior) {
    const auto n = static_cast<double>(count);
    return count == 0 ? 0 : n * portable_log(n - 1 + prior);
  }

  double beta_;
  double beta_sum_;
  std::vector<double> small_;
};

}  // namespace adlda
