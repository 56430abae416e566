#pragma once

#include "model/trainer.h"
#include "variational/document_fit.h"
#include "variational/topic_parameters.h"

namespace adlda {

/// Documents packed by `put_terms`, in parts that threads take one at a time.
using Minibatch = std::vector<Bytes>;

/// Sees each document's result, in the order of its part.
using FitVisitor = std::function<void(std::size_t part, std::span<const Term> terms, const DocumentFit& fit)>;

/// The update of online variational Bayes (Hoffman, Blei and Bach, 2010). With the whole corpus as the
/// minibatch and a step of 1, it is an iteration of variational EM (Blei, Ng and Jordan, 2003).
class OnlineLda {
 public:
  OnlineLda(std::size_t num_words, const TrainerSetup& setup, EStepRule rule, Workers workers);

  TopicParameters& topics() { return topics_; }
  const TopicParameters& topics() const { return topics_; }
  const Priors& priors() const { return priors_; }

  /// Collective. Runs the E-step on every rank's `minibatch`, then moves lambda and alpha by `step` towards
  /// their estimates for `corpus_documents` such documents. Returns the seconds spent merging.
  double update(const Minibatch& minibatch, double step, double corpus_documents,
                const FitVisitor& visit = {});
  /// The E-step alone, on this rank alone.
  void fit(const Minibatch& minibatch, const FitVisitor& visit);
  /// The same for one document at a time, by any number of threads at once. The result adds the document's
  /// tokens to `topic_counts`, and is valid until the next update.
  std::function<void(std::span<const Term> terms, std::span<double> topic_counts)> fitter() const;
  /// Sets beta to the value that maximizes the bound for the current lambda.
  void learn_beta();

 private:
  struct Totals {
    std::int64_t documents = 0;
    std::int64_t with_words = 0;
    std::int64_t weight = 0;  // The sum of the documents' weights, each rounded up.
  };
  /// What one thread has summed, in fixed point.
  struct Statistics {
    AlignedVector<double> word_topics;  // By row of `words_`.
    std::vector<std::int64_t> log_shares;
  };

  Totals list_words(const Minibatch& minibatch);
  void share_words(Totals& totals);
  AlignedVector<float> word_scales() const;
  void compute_word_row(WordId word, const float* scales, float* values) const;
  void compute_word_rows();
  void fit_documents(const Minibatch& minibatch,
                     const std::function<void(std::size_t part, std::size_t worker, std::span<const Term>,
                                              DocumentFit&)>& use);
  void merge_statistics();
  void learn_alpha(double step, double documents, double unit);

  Priors priors_;
  LearnedPriors learned_;
  VariationalKernels kernels_;
  EStepRule rule_;
  Workers workers_;
  std::size_t stride_;
  TopicParameters topics_;

  static constexpr std::uint32_t unlisted = UINT32_MAX;
  std::vector<WordId> words_;        // Of the minibatch, ascending.
  std::vector<std::uint32_t> rows_;  // By word: its place in `words_`.
  AlignedVector<float> word_rows_;   // exp(E[ln beta]), by row.
  std::vector<Statistics> statistics_;
};

}  // namespace adlda
