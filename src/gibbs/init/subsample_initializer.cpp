#include "gibbs/init/subsample_initializer.h"

#include <malloc.h>

#include <cmath>

#include "base/random.h"
#include "base/stopwatch.h"
#include "gibbs/init/split_merge.h"
#include "gibbs/stored_chain.h"

namespace adlda {
namespace {

/// Alpha is not estimated until a stage has made this many sweeps. Before that, the documents that the stage
/// added have had too few sweeps, and their topic counts would distort the estimate.
constexpr std::uint64_t sweeps_before_learning_alpha = 9;
/// The cost of one split-merge move, measured in sweeps. It is used only to estimate progress and the time
/// left.
constexpr double split_merge_work = 2;

/// The cost of the first `sweeps` sweeps of a stage and of the split-merge moves between them, measured in
/// sweeps over the whole corpus.
double work_of(std::uint64_t sweeps, const Stage& stage, SplitMergeSchedule schedule) {
  const std::uint64_t split_merges =
      stage.splits_and_merges && sweeps > 0 ? (sweeps - 1) / schedule.interval : 0;
  return (static_cast<double>(sweeps) + split_merge_work * static_cast<double>(split_merges)) /
         static_cast<double>(stage.one_in);
}

}  // namespace

SubsampleInitializer::SubsampleInitializer(InitPlan plan, const Corpus& corpus, const TrainerSetup& setup,
                                           MergeMethod method, Workers workers)
    : stages_(std::move(plan.stages)),
      schedule_(plan.schedule),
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
    work += work_of(at < stage_ ? stages_[at].sweeps : sweeps_done_, stages_[at], schedule_);
  return work;
}

double SubsampleInitializer::work_left() const {
  double work = 0;
  for (std::size_t at = stage_; at < stages_.size(); ++at) {
    const Stage& stage = stages_[at];
    work +=
        work_of(stage.sweeps, stage, schedule_) - work_of(at == stage_ ? sweeps_done_ : 0, stage, schedule_);
  }
  return work;
}

SweepCost SubsampleInitializer::step() {
  const Stopwatch clock;
  if (!chain_) {
    chain_.emplace(unassigned_chain(stages_.front().one_in));
  } else if (sweeps_done_ == stages_[stage_].sweeps) {
    grow_sample(stages_[stage_ + 1].one_in);
    ++stage_;
    sweeps_done_ = 0;
  }
  const Stage& stage = stages_[stage_];
  setup_.priors.beta = stage.beta;
  const std::uint64_t seed = combine(setup_.seed, stage.one_in, sweeps_done_);
  if (sweeps_done_ > 0 && sweeps_done_ % schedule_.interval == 0) {
    const bool learns_alpha = stage.learns_priors && setup_.learned.alpha;
    if (learns_alpha && sweeps_done_ >= sweeps_before_learning_alpha) learn({.alpha = true});
    if (stage.splits_and_merges) {
      split_merge_topics(*chain_, documents(stage.one_in), corpus_.sharding, schedule_.merge_fraction,
                         stage.beta, learns_alpha ? &setup_.priors.alpha : nullptr, ~seed, workers_);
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
  if (!chain_) return unassigned_chain(1);
  const Stage& last = stages_.back();
  if (last.learns_priors) {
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

/// Fills `sample_` with one document in `one_in`, and returns a chain over it in which no token has a topic.
Chain SubsampleInitializer::unassigned_chain(std::uint64_t one_in) {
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

/// Returns a copy of each shard's topic assignments, in the order of its documents.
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

/// Replaces the chain with one over a larger sample. The documents of the old sample keep their assignments,
/// and the new documents have none yet, so the old topic-word counts are still correct.
void SubsampleInitializer::grow_sample(std::uint64_t one_in) {
  const DocumentSample before{setup_.seed, stages_[stage_].one_in};
  const DocumentSample now{setup_.seed, one_in};
  const std::vector<std::vector<TopicId>> kept = topics_by_shard();
  TopicWordCounts counts = chain_->release_counts();
  // Free the old chain before building the new one, so that the two are never in memory together.
  chain_.reset();
  sample_.clear();
  ::malloc_trim(0);
  chain_.emplace(unassigned_chain(one_in));
  workers_.threads.for_each(corpus_.shards.size(), [&](std::size_t local, std::size_t) {
    Assignments assignments(chain_->shards()[local]);
    const TopicId* next_kept = kept[local].data();
    for (std::size_t index = 0, taken = 0; index < corpus_.shards[local].size(); ++index) {
      const std::uint64_t document = corpus_.sharding.document_at(local, index);
      if (!now.takes(document)) continue;
      const std::span<TopicId> topics = assignments.of(taken++);
      if (!before.takes(document)) continue;
      std::copy_n(next_kept, topics.size(), topics.begin());
      next_kept += topics.size();
    }
    assignments.store();
  });
  chain_->adopt(std::move(counts));
}

// The checkpoint includes the plan, so that a resumed run continues with the plan that it started with, even
// if `plan_initialization` would now choose a different one.
void SubsampleInitializer::save(const std::function<void(const Bytes&)>& write) {
  Bytes state;
  put_varint(state, stages_.size());
  for (const Stage& stage : stages_) {
    put_varint(state, stage.one_in);
    put_varint(state, stage.sweeps);
    put_fixed(state, stage.beta);
    put_varint(state, stage.splits_and_merges ? 1 : 0);
    put_varint(state, stage.learns_priors ? 1 : 0);
  }
  put_array(state, setup_.priors.alpha);
  put_varint(state, stage_);
  put_varint(state, sweeps_done_);
  put_varint(state, schedule_.interval);
  put_fixed(state, schedule_.merge_fraction);
  run_on_root(workers_.ranks, [&] { write(state); });
  save_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_, write);
}

void SubsampleInitializer::read_state(const Bytes& state) {
  ByteReader in(state);
  stages_.resize(in.count());
  std::uint64_t before = 0;
  for (Stage& stage : stages_) {
    stage = {.one_in = in.varint(),
             .sweeps = in.varint(),
             .beta = in.fixed<double>(),
             .splits_and_merges = in.below(2) == 1,
             .learns_priors = in.below(2) == 1};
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
  // Older checkpoints end here, without a schedule.
  schedule_ = in.done() ? SplitMergeSchedule()
                        : SplitMergeSchedule{.interval = in.varint(), .merge_fraction = in.fixed<double>()};
  if (schedule_.interval == 0 || !(schedule_.merge_fraction > 0) || schedule_.merge_fraction > 0.5)
    throw MalformedBytes();
}

void SubsampleInitializer::restore(const std::function<Bytes()>& read) {
  Bytes state;
  run_on_root(workers_.ranks, [&] { state = read(); });
  workers_.ranks.broadcast(state);
  run_on_all_ranks(workers_.ranks, [&] { read_state(state); });
  chain_.emplace(unassigned_chain(stages_[stage_].one_in));
  restore_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_, read);
}

}  // namespace adlda
