#pragma once

#include "gibbs/chain.h"
#include "gibbs/init/init_plan.h"

namespace adlda {

/// Forms the first topics by Gibbs sampling on a series of growing samples of the documents, where sweeps are
/// cheap. Each call of `step` makes one sweep over the current sample. When the run updates an earlier model,
/// that model's topic-word counts are added to beta in every stage, so that the new tokens are assigned to
/// its topics.
class SubsampleInitializer final : public Initializer {
 public:
  SubsampleInitializer(InitPlan plan, const Corpus& corpus, const TrainerSetup& setup, MergeMethod method,
                       Workers workers);

  double work_done() const override;
  double work_left() const override;
  SweepCost step() override;
  void save(const std::function<void(const Bytes&)>& write) override;
  void restore(const std::function<Bytes()>& read) override;

  /// Collective. Call it once `work_left` is 0. Returns a chain over the whole corpus. Tokens that were in no
  /// sample have no topic yet; the first sweep of training draws one for each, given all the assignments made
  /// so far. If the last stage estimates the priors, the estimates replace the values in `priors`.
  Chain finish(Priors& priors);

 private:
  std::span<const Documents> documents(std::uint64_t one_in) const;
  Chain unassigned_chain(std::uint64_t one_in);
  std::vector<std::vector<TopicId>> topics_by_shard();
  void grow_sample(std::uint64_t one_in);
  void learn(LearnedPriors which);
  void read_state(const Bytes& state);

  std::vector<Stage> stages_;
  SplitMergeSchedule schedule_;
  const Corpus& corpus_;
  TrainerSetup setup_;  // A copy of the run's setup that holds the priors of the current stage.
  MergeMethod method_;
  Workers workers_;
  std::size_t stage_ = 0;
  std::uint64_t sweeps_done_ = 0;  // Counted from the start of the current stage.
  // The sampled documents of each shard. Empty if the stage uses the whole corpus.
  std::vector<Documents> sample_;
  std::optional<Chain> chain_;
};

}  // namespace adlda
