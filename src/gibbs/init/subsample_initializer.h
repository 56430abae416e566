#pragma once

#include "gibbs/chain.h"
#include "gibbs/init/init_plan.h"

namespace adlda {

/// Lets topics form on ever larger samples of the documents, where sweeps are cheap. A step is one sweep over
/// a sample. In an update, the earlier model's counts are added to beta in every stage.
class SubsampleInitializer final : public Initializer {
 public:
  SubsampleInitializer(InitPlan plan, const Corpus& corpus, const TrainerSetup& setup, MergeMethod method,
                       Workers workers);

  double work_done() const override;
  double work_left() const override;
  SweepCost step() override;
  void save(const std::function<void(const Bytes&)>& write) override;
  void restore(const std::function<Bytes()>& read) override;

  /// Collective, once no work is left. A chain over the whole corpus, where the tokens that no sample had are
  /// without a topic: the first sweep places each given all that went before. Those of `priors` that a stage
  /// has learned are replaced.
  Chain finish(Priors& priors);

 private:
  std::span<const Documents> documents(std::uint64_t one_in) const;
  Chain unplaced_chain(std::uint64_t one_in);
  std::vector<std::vector<TopicId>> topics_by_shard();
  void grow_sample(std::uint64_t one_in);
  void learn(LearnedPriors which);
  void read_state(const Bytes& state);

  std::vector<Stage> stages_;
  Pace pace_;
  const Corpus& corpus_;
  TrainerSetup setup_;  // With the present stage's priors.
  MergeMethod method_;
  Workers workers_;
  std::size_t stage_ = 0;
  std::uint64_t sweeps_done_ = 0;  // Of that stage.
  std::vector<Documents> sample_;  // Empty where it is the whole corpus.
  std::optional<Chain> chain_;
};

}  // namespace adlda
