#pragma once

#include <functional>

#include "base/communicator.h"
#include "model/model_counts.h"
#include "variational/kernels.h"

namespace adlda {

/// Fills in a word's K initial counts: lambda minus the prior.
using StartingCounts = std::function<void(WordId, std::span<float>)>;

/// lambda, the variational Dirichlet over each topic's words, minus its prior. The decay of every update is
/// kept in one scale factor, so that an update touches only its minibatch's words.
class TopicParameters {
 public:
  /// `word_prior` is a fixed addition to beta.
  TopicParameters(std::size_t num_words, std::size_t num_topics, WeightedCounts word_prior);

  std::size_t num_words() const { return num_words_; }
  void start_from(const StartingCounts& start, ThreadPool& threads);

  /// Writes the word's lambda into a padded row.
  void lambda_of(WordId word, double beta, float* row) const;
  /// Each topic's sum of lambda.
  std::vector<double> lambda_totals(double beta) const;

  /// counts = (1 - step) counts + step `factor` `statistics`, whose padded rows are those of `words`.
  void blend(double step, std::span<const WordId> words, const double* statistics, double factor,
             ThreadPool& threads);

  /// The topics' part of the evidence lower bound (ELBO).
  double bound(double beta, ThreadPool& threads) const;
  /// Counts too small to change a probability by 0.01% are left out.
  void for_each_row(double beta, const RowVisitor& visit) const;

  /// The state exactly as it is, in pieces of bounded size.
  void save(const std::function<void(const Bytes&)>& write) const;
  void restore(const std::function<Bytes()>& read);

 private:
  std::span<float> row_of(WordId word) { return {&unscaled_[to_index(word) * num_topics_], num_topics_}; }
  std::span<const float> row_of(WordId word) const {
    return {&unscaled_[to_index(word) * num_topics_], num_topics_};
  }

  std::size_t num_words_;
  std::size_t num_topics_;
  WeightedCounts word_prior_;
  double scale_ = 1;
  AlignedVector<float> unscaled_;
  std::vector<double> totals_;  // Scaled.
};

constexpr std::size_t run_length = 128;
/// Calls `task(first, end, run)` for runs of `run_length` items, so that sums do not depend on the threads.
void for_each_run(ThreadPool& threads, std::size_t count,
                  const std::function<void(std::size_t, std::size_t, std::size_t)>& task);

}  // namespace adlda
