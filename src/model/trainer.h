#pragma once

#include <functional>

#include "base/simd.h"
#include "corpus/corpus.h"
#include "model/model_counts.h"
#include "model/priors.h"

namespace adlda {

/// What every trainer is given. It is the same on all ranks.
struct TrainerSetup {
  Priors priors;
  LearnedPriors learned;
  std::uint64_t seed = 1;
  Simd simd = Simd::portable;
  /// A fixed addition to beta for each word and topic. It is no part of the trainer's own counts.
  WeightedCounts word_prior{};
  /// The topics that initialize the first sweep, instead of random ones. They include the word prior.
  WeightedCounts warm_start{};
  /// Topics that were merged into others, and must get no documents.
  std::vector<TopicId> closed_topics{};
  /// Whether topic numbers carry no meaning, now or later, so that initialization may merge and split topics.
  bool has_free_topics = false;
  double mixture_prior = plain_mixture_prior;
};

struct SweepCost {
  double sample_seconds = 0;
  double merge_seconds = 0;

  void operator+=(SweepCost other) {
    sample_seconds += other.sample_seconds;
    merge_seconds += other.merge_seconds;
  }
};

/// Initialization before the first sweep. It runs in steps, so that it can be observed, stopped and saved.
class Initializer {
 public:
  virtual ~Initializer() = default;

  // Both are measured in sweeps over the whole corpus.
  virtual double work_done() const = 0;
  virtual double work_left() const = 0;

  // All are collective. `save` and `restore` work as in Trainer; `save` requires at least one step.
  virtual SweepCost step() = 0;
  virtual void save(const std::function<void(const Bytes&)>& write) = 0;
  virtual void restore(const std::function<Bytes()>& read) = 0;
};

/// Adds the next document's tokens to `topic_counts` by topic.
using NextDocument = std::function<void(std::span<double> topic_counts)>;

/// An algorithm, as the training loop sees it.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Null if the algorithm has no stepwise initialization, and after the first sweep.
  virtual Initializer* initializer() { return nullptr; }
  /// Collective. Sweeps are numbered from 1. Initialization must be complete before the first.
  virtual SweepCost sweep(std::uint64_t number) = 0;
  /// Says that the likelihood converged after this sweep, to an algorithm that then moves on to a second
  /// phase. It comes before the next sweep, and again before `restore`.
  virtual void set_converged(std::uint64_t /*sweep*/) {}
  /// Collective. Called after the last checkpoint: runs the next extra sweep that is needed to finalize a
  /// model after `done` sweeps. Returns its number, or 0 if none is left.
  virtual std::uint64_t finishing_sweep(std::uint64_t /*done*/) { return 0; }
  /// Collective. The result is valid only on rank 0.
  virtual double log_likelihood_per_token() = 0;

  /// False once the trainer has its own copy of the corpus's documents, which can then be freed.
  virtual bool reads_documents() const = 0;
  virtual const Priors& priors() const = 0;
  /// The current topic-word counts, which every rank has.
  virtual void for_each_row(const RowVisitor& visit) const = 0;
  /// The topics of the documents of one of this rank's shards, in order. Threads may read different shards
  /// at the same time.
  virtual NextDocument document_topics(std::size_t local_shard) = 0;

  /// Collective. Saves or restores all state except the priors, in pieces of bounded size that do not depend
  /// on the sharding. `write` and `read` are called only on rank 0.
  virtual void save(const std::function<void(const Bytes&)>& write) = 0;
  virtual void restore(const std::function<Bytes()>& read) = 0;
};

}  // namespace adlda
