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
  /// The topics that the first sweep starts from, in place of random ones. They include the word prior.
  WeightedCounts warm_start{};
  /// Merged into others, and so to get no document.
  std::vector<TopicId> closed_topics{};
  /// No topic has a meaning yet, and none is built on afterwards, so a start may join and split them.
  bool has_free_topics = false;
};

struct SweepCost {
  double sample_seconds = 0;
  double merge_seconds = 0;

  void operator+=(SweepCost other) {
    sample_seconds += other.sample_seconds;
    merge_seconds += other.merge_seconds;
  }
};

/// Work before the first sweep, in steps between which it can be watched, stopped and saved.
class Initializer {
 public:
  virtual ~Initializer() = default;

  // Both count sweeps over the whole corpus.
  virtual double work_done() const = 0;
  virtual double work_left() const = 0;

  // All are collective, and the last two as those of Trainer. `save` needs a step to have been made.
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

  /// Null if it has no start in steps, and after the first sweep.
  virtual Initializer* initializer() { return nullptr; }
  /// Collective. Sweeps are numbered from 1, and the first needs the start to have no work left.
  virtual SweepCost sweep(std::uint64_t number) = 0;
  /// Collective. After the last checkpoint: makes the next of the sweeps without which a run that has done
  /// `done` would give an unfinished model. Returns its number, or 0 if none is left.
  virtual std::uint64_t finishing_sweep(std::uint64_t /*done*/) { return 0; }
  /// Collective. The result is rank 0's.
  virtual double log_likelihood_per_token() = 0;

  /// False once the trainer has its own copy of the corpus's documents, which can then be freed.
  virtual bool reads_documents() const = 0;
  virtual const Priors& priors() const = 0;
  /// The corpus's counts as they stand, which every rank has.
  virtual void for_each_row(const RowVisitor& visit) const = 0;
  /// The topics of the documents of one of this rank's shards, in order.
  virtual NextDocument document_topics(std::size_t local_shard) = 0;

  /// Collective. The state but for the priors, as pieces of bounded size that do not depend on the sharding.
  /// `write` and `read` are called on rank 0 alone.
  virtual void save(const std::function<void(const Bytes&)>& write) = 0;
  virtual void restore(const std::function<Bytes()>& read) = 0;
};

}  // namespace adlda
