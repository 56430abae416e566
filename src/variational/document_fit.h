#pragma once

#include "corpus/terms.h"
#include "model/priors.h"
#include "variational/kernels.h"

namespace adlda {

/// One thread's buffers for the E-step, and the statistics of the document that it fitted last.
class DocumentFit {
 public:
  DocumentFit(const VariationalKernels& kernels, const EStepRule& rule, const Priors& priors);

  /// `row_of(i)` gives exp(E[ln beta]) for term i, padded; it must stay valid until the next call.
  template <class RowOf>
  void fit(std::span<const Term> terms, RowOf row_of) {
    rows_.clear();
    counts_.clear();
    for (std::size_t i = 0; i < terms.size(); ++i) {
      rows_.push_back(row_of(i));
      counts_.push_back(static_cast<float>(std::max(terms[i].weight, 1e-20)));
    }
    ratios_.resize(terms.size());
    kernels_.e_step({num_topics_, alpha_.data(), rows_, counts_, gamma_.data(), theta_.data(), ratios_},
                    rule_);
  }

  std::span<const float> gamma() const { return std::span(gamma_).first(num_topics_); }
  /// Adds the document's expected tokens to `counts` by topic.
  void add_topic_counts(std::span<double> counts) const;
  /// Adds term i's expected tokens by topic to `sums`, in whole multiples of `unit`.
  void add_term_counts(std::size_t i, double unit, double* sums) const {
    kernels_.add_rounded(ratios_[i] / unit, theta_.data(), rows_[i], sums, theta_.size());
  }
  /// Adds E[ln theta] to `sums`, in whole multiples of `unit`.
  void add_log_shares(double unit, std::span<std::int64_t> sums);
  /// The document's part of the evidence lower bound (ELBO).
  double bound() const;

 private:
  VariationalKernels kernels_;
  EStepRule rule_;
  std::size_t num_topics_;
  AlignedVector<float> alpha_;
  AlignedVector<float> gamma_;
  AlignedVector<float> theta_;
  AlignedVector<float> digammas_;
  std::vector<const float*> rows_;
  std::vector<float> counts_;
  std::vector<float> ratios_;
};

/// exp(-digamma(`total`)), the factor of a topic's exp(E[ln beta]). It stays finite for an empty topic.
float word_scale(double total);

/// -KL(Dirichlet(prior + counts) || Dirichlet(prior)) is the sum of this term over the components, minus this
/// term for the summed priors and counts.
double dirichlet_term(double prior, double count);

}  // namespace adlda
