#pragma once

#include "gibbs/chain.h"

namespace adlda {

/// Some sweeps over one document in `one_in`, among them all of the stage before.
struct Stage {
  std::uint64_t one_in;
  std::uint64_t sweeps;
  double beta;
};

/// Empty for a corpus that is too small to take a sample of.
std::vector<Stage> plan_start(const Corpus& corpus, const Priors& priors);

/// Lets topics form on ever larger samples of the documents, where sweeps are cheap. A step is one sweep over
/// a sample.
class Pilot final : public Start {
 public:
  Pilot(std::vector<Stage> stages, const Corpus& corpus, TrainerSetup setup, MergeMethod method,
        Workers workers);

  double work_done() const override;
  double work_left() const override;
  SweepCost step() override;
  void save(const std::function<void(const Bytes&)>& write) override;
  void restore(const std::function<Bytes()>& read) override;

  /// Collective, once no work is left. A chain over the whole corpus, where the tokens that no sample had are
  /// without a topic: the first sweep places each given all that went before.
  Chain finish();

 private:
  /// What a stage hands to the next.
  struct Handover {
    TopicWordCounts counts;
    std::vector<std::vector<TopicId>> topics;  // By shard: those of its documents, one after the other.
    std::uint64_t one_in;
  };

  Chain unplaced_chain(std::uint64_t one_in) const;
  Handover hand_over();
  Chain next_chain(std::uint64_t one_in);
  void read_state(const Bytes& state);

  std::vector<Stage> stages_;
  const Corpus& corpus_;
  TrainerSetup setup_;  // With the present stage's beta.
  MergeMethod method_;
  Workers workers_;
  std::size_t stage_ = 0;
  std::uint64_t sweeps_done_ = 0;  // Of that stage.
  std::optional<Chain> chain_;
};

/// Collective. A chain whose tokens have found their topics under the whole of the setup's warm start. Adds
/// the time spent merging to `merge_seconds`, and throws StoppedOnRequest.
Chain start_warm(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                 double& merge_seconds);

}  // namespace adlda
