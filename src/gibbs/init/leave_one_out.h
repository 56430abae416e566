#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace adlda {

/// The natural logarithm, rounded to a multiple of 2^-20. The math libraries of different hosts may disagree
/// in the last bit of a logarithm, and the rounding is there to keep such differences out of the results.
inline double portable_log(double x) { return std::round(std::log(x) * 0x1p20) * 0x1p-20; }

/// The leave-one-out log-likelihood of a topic, which measures how well the topic predicts each of its tokens
/// from all its other tokens. Split-merge moves compare topics by it because, unlike the joint likelihood of
/// the counts, it does not reward a topic merely for being small. It is
///   sum over w of n_w log(n_w - 1 + beta)  -  n log(n - 1 + V beta)  +  m log(m)
/// n_w, n: the topic's tokens of word w, and in all; m: the documents that use it; V: vocabulary size.
/// The last term accounts for each of the m documents having chosen this topic.
class LeaveOneOut {
 public:
  LeaveOneOut(double beta, std::size_t num_words)
      : beta_(beta), beta_sum_(beta * static_cast<double>(num_words)), word_terms_(4096) {
    for (std::size_t count = 1; count < word_terms_.size(); ++count) word_terms_[count] = term(count, beta);
  }

  /// The term of one word that has `count` tokens in the topic. A topic's log-likelihood is the sum of
  /// `word_term` over its words, plus its `size_term`.
  double word_term(std::uint64_t count) const {
    return count < word_terms_.size() ? word_terms_[count] : term(count, beta_);
  }
  /// The two terms that depend only on the topic's size: its number of tokens, and the number of documents
  /// that use it.
  double size_term(std::uint64_t tokens, std::uint64_t documents) const {
    return term(documents, 1) - term(tokens, beta_sum_);
  }

 private:
  static double term(std::uint64_t count, double prior) {
    const auto n = static_cast<double>(count);
    return count == 0 ? 0 : n * portable_log(n - 1 + prior);
  }

  double beta_;
  double beta_sum_;
  std::vector<double> word_terms_;  // Precomputed for small counts, to avoid taking logarithms.
};

}  // namespace adlda
