#include "gibbs/init/subsample_initializer.h"

#include <malloc.h>

#include <cmath>

#include "base/random.h"
#include "base/stopwatch.h"
#include "gibbs/init/split_merge.h"
#include "gibbs/stored_chain.h"

namespace adlda {
namespace {

/// Before this sweep of a stage, its new documents would mislead alpha.
constexpr std::uint64_t first_learning = 9;
/// What a split-merge move costs, in sweeps. Only the estimate of the time left uses it.
constexpr double split_merge_work = 2;

double work_of(std::uint64_t sweeps, const Stage& stage, Pace pace) {
  const std::uint64_t split_merges = stage.splits_and_merges && sweeps > 0 ? (sweeps - 1) / pace.interval : 0;
  return (static_cast<double>(sweeps) + split_merge_work * static_cast<double>(split_merges)) /
         static_cast<double>(stage.one_in);
}

}  // namespace

SubsampleInitializer::SubsampleInitializer(InitPlan plan, const Corpus& corpus, const TrainerSetup& setup,
                                           MergeMethod method, Workers workers)
    : stages_(std::move(plan.stages)),
      pace_(plan.pace),
      corpus_(corpus),
      setup_(setup),
      method_(method),
      workers_(workers) {
  setup_.priors.alpha = std::move(plan.alpha);
  if (setup.warm_start) setup_.word_prior = setup.warm_start;
}

double SubsampleInitializer::work_done() const {
  double work = 0;
  for (std::size_t at = 0; at < stages_.size() && at <= stage_; ++at)
    work += work_of(at < stage_ ? stages_[at].sweeps : sweeps_done_, stages_[at], pace_);
  return work;
}

double SubsampleInitializer::work_left() const {
  double work = 0;
  for (std::size_t at = stage_; at < stages_.size(); ++at) {
    const Stage& stage = stages_[at];
    work += work_of(stage.sweeps, stage, pace_) - work_of(at == stage_ ? sweeps_done_ : 0, stage, pace_);
  }
  return work;
}

SweepCost SubsampleInitializer::step() {
  const Stopwatch clock;
  if (!chain_) {
    chain_.emplace(unplaced_chain(stages_.front().one_in));
  } else if (sweeps_done_ == stages_[stage_].sweeps) {
    grow_sample(stages_[stage_ + 1].one_in);
    ++stage_;
    sweeps_done_ = 0;
  }
  const Stage& stage = stages_[stage_];
  setup_.priors.beta = stage.beta;
  const std::uint64_t seed = combine(setup_.seed, stage.one_in, sweeps_done_);
  if (sweeps_done_ > 0 && sweeps_done_ % pace_.interval == 0) {
    const bool learns_alpha = stage.learns && setup_.learned.alpha;
    if (learns_alpha && sweeps_done_ >= first_learning) learn({.alpha = true});
    if (stage.splits_and_merges) {
      split_merge_topics(*chain_, documents(stage.one_in), corpus_.sharding, pace_.joined_share, stage.beta,
                         learns_alpha ? &setup_.priors.alpha : nullptr, ~seed, workers_);
    }
  }
  const double merge_seconds = chain_->sweep(setup_, seed).merge_seconds;
  ++sweeps_done_;
  return {clock.seconds() - merge_seconds, merge_seconds};
}

void SubsampleInitializer::learn(LearnedPriors which) {
  learn_priors(*chain_, tally_chain(*chain_, workers_), which, setup_.priors, workers_.ranks);
}

Chain SubsampleInitializer::finish(Priors& priors) {
  if (!chain_) return unplaced_chain(1);
  const Stage& last = stages_.back();
  if (last.learns) {
    setup_.priors.beta = last.beta;
    learn(setup_.learned);
    priors = {setup_.priors.alpha, setup_.learned.beta ? setup_.priors.beta : priors.beta};
  }
  if (last.one_in > 1) grow_sample(1);
  return std::move(*chain_);
}

std::span<const Documents> SubsampleInitializer::documents(std::uint64_t one_in) const {
  return one_in == 1 ? corpus_.shards : sample_;
}

Chain SubsampleInitializer::unplaced_chain(std::uint64_t one_in) {
  const DocumentSample sample{setup_.seed, one_in};
  sample_ = std::vector<Documents>(one_in == 1 ? 0 : corpus_.shards.size());
  workers_.threads.for_each(sample_.size(), [&](std::size_t local, std::size_t) {
    corpus_.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      if (sample.takes(corpus_.sharding.document_at(local, index))) sample_[local].add(terms);
    });
  });
  return {documents(one_in),
          corpus_.sharding,
          {corpus_.lexicon.size(), setup_.priors.num_topics()},
          method_,
          workers_};
}

/// For each shard, the topics of its tokens, document by document.
std::vector<std::vector<TopicId>> SubsampleInitializer::topics_by_shard() {
  std::vector<std::vector<TopicId>> kept(chain_->shards().size());
  workers_.threads.for_each(kept.size(), [&](std::size_t local, std::size_t) {
    Shard& shard = chain_->shards()[local];
    Assignments assignments(shard);
    kept[local].reserve(shard.num_tokens);
    for (std::size_t document = 0; document < shard.documents.size(); ++document) {
      const std::span<TopicId> topics = assignments.of(document);
      kept[local].insert(kept[local].end(), topics.begin(), topics.end());
    }
  });
  return kept;
}

void SubsampleInitializer::grow_sample(std::uint64_t one_in) {
  const DocumentSample before{setup_.seed, stages_[stage_].one_in};
  const DocumentSample now{setup_.seed, one_in};
  const std::vector<std::vector<TopicId>> kept = topics_by_shard();
  TopicWordCounts counts = chain_->release_counts();
  chain_.reset();  // So that two never take memory at once.
  sample_.clear();
  ::malloc_trim(0);
  chain_.emplace(unplaced_chain(one_in));
  workers_.threads.for_each(corpus_.shards.size(), [&](std::size_t local, std::size_t) {
    Assignments assignments(chain_->shards()[local]);
    const TopicId* handed = kept[local].data();
    for (std::size_t index = 0, taken = 0; index < corpus_.shards[local].size(); ++index) {
      const std::uint64_t document = corpus_.sharding.document_at(local, index);
      if (!now.takes(document)) continue;
      const std::span<TopicId> topics = assignments.of(taken++);
      if (!before.takes(document)) continue;
      std::copy_n(handed, topics.size(), topics.begin());
      handed += topics.size();
    }
    assignments.store();
  });
  chain_->adopt(std::move(counts));
}

// The plan is stored too, so that a run goes on as it began even if later runs are planned otherwise.
void SubsampleInitializer::save(const std::function<void(const Bytes&)>& write) {
  Bytes state;
  put_varint(state, stages_.size());
  for (const Stage& stage : stages_) {
    put_varint(state, stage.one_in);
    put_varint(state, stage.sweeps);
    put_fixed(state, stage.beta);
    put_varint(state, stage.splits_and_merges ? 1 : 0);
    put_varint(state, stage.learns ? 1 : 0);
  }
  put_array(state, setup_.priors.alpha);
  put_varint(state, stage_);
  put_varint(state, sweeps_done_);
  put_varint(state, pace_.interval);
  put_fixed(state, pace_.joined_share);
  run_on_root(workers_.ranks, [&] { write(state); });
  save_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_.ranks, write);
}

void SubsampleInitializer::read_state(const Bytes& state) {
  ByteReader in(state);
  stages_.resize(in.count());
  std::uint64_t before = 0;
  for (Stage& stage : stages_) {
    stage = {in.varint(), in.varint(), in.fixed<double>(), in.below(2) == 1, in.below(2) == 1};
    if (stage.one_in == 0 || before % stage.one_in != 0 || stage.sweeps == 0 || !(stage.beta > 0))
      throw MalformedBytes();
    before = stage.one_in;
  }
  const std::vector<double> alpha = in.array<double>();
  const auto is_prior = [](double value) { return value > 0 && std::isfinite(value); };
  if (alpha.size() != setup_.priors.num_topics() || !std::ranges::all_of(alpha, is_prior))
    throw MalformedBytes();
  setup_.priors.alpha = alpha;
  stage_ = in.below(stages_.size());
  sweeps_done_ = in.below(stages_[stage_].sweeps + 1);
  pace_ = in.done() ? Pace() : Pace{in.varint(), in.fixed<double>()};
  if (pace_.interval == 0 || !(pace_.joined_share > 0) || pace_.joined_share > 0.5) throw MalformedBytes();
}

void SubsampleInitializer::restore(const std::function<Bytes()>& read) {
  Bytes state;
  run_on_root(workers_.ranks, [&] { state = read(); });
  workers_.ranks.broadcast(state);
  run_on_all_ranks(workers_.ranks, [&] { read_state(state); });
  chain_.emplace(unplaced_chain(stages_[stage_].one_in));
  restore_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_.ranks, read);
}

}  // namespace adlda
