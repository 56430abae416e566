#include "gibbs/start.h"

#include "base/random.h"
#include "base/stopwatch.h"
#include "gibbs/stored_chain.h"

namespace adlda {
namespace {

constexpr double min_tokens_per_topic = 250;
constexpr double max_prior_share = 0.25;
constexpr int warm_sweeps = 5;

double work_of(std::uint64_t sweeps, const Stage& stage) {
  return static_cast<double>(sweeps) / static_cast<double>(stage.one_in);
}

}  // namespace

std::vector<Stage> plan_start(const Corpus& corpus, const Priors& priors) {
  std::vector<Stage> stages;
  // Together they cost as much as 15 sweeps, and save about 50. Smaller samples reach a given likelihood
  // sooner still, but fix topics to the accidents of a few documents, and held-out NPMI falls.
  for (Stage stage : {Stage{4, 40, 0}, Stage{2, 10, 0}}) {
    const double tokens_per_topic =
        corpus.totals.tokens / static_cast<double>(stage.one_in * priors.num_topics());
    if (tokens_per_topic < min_tokens_per_topic) continue;
    // Where a topic's Vβ pseudo-counts rival its share of the sample, topics form that are less coherent for
    // good. So β shrinks, but by no more than the corpus has.
    const double bound = max_prior_share * tokens_per_topic / static_cast<double>(corpus.lexicon.size());
    stage.beta = std::clamp(bound, priors.beta / static_cast<double>(stage.one_in), priors.beta);
    stages.push_back(stage);
  }
  return stages;
}

Pilot::Pilot(std::vector<Stage> stages, const Corpus& corpus, TrainerSetup setup, MergeMethod method,
             Workers workers)
    : stages_(std::move(stages)),
      corpus_(corpus),
      setup_(std::move(setup)),
      method_(method),
      workers_(workers) {}

double Pilot::work_done() const {
  double work = 0;
  for (std::size_t at = 0; at < stages_.size() && at <= stage_; ++at)
    work += work_of(at < stage_ ? stages_[at].sweeps : sweeps_done_, stages_[at]);
  return work;
}

double Pilot::work_left() const {
  double work = 0;
  for (std::size_t at = stage_; at < stages_.size(); ++at)
    work += work_of(stages_[at].sweeps - (at == stage_ ? sweeps_done_ : 0), stages_[at]);
  return work;
}

SweepCost Pilot::step() {
  const Stopwatch clock;
  if (!chain_) {
    chain_.emplace(unplaced_chain(stages_.front().one_in));
  } else if (sweeps_done_ == stages_[stage_].sweeps) {
    chain_.emplace(next_chain(stages_[stage_ + 1].one_in));
    ++stage_;
    sweeps_done_ = 0;
  }
  const Stage& stage = stages_[stage_];
  setup_.priors.beta = stage.beta;
  const double merge_seconds =
      chain_->sweep(setup_, combine(setup_.seed, stage.one_in, sweeps_done_++)).merge_seconds;
  return {clock.seconds() - merge_seconds, merge_seconds};
}

Chain Pilot::finish() { return chain_ ? next_chain(1) : unplaced_chain(1); }

Chain Pilot::unplaced_chain(std::uint64_t one_in) const {
  const DocumentSample sample{setup_.seed, one_in};
  std::vector<Documents> taken(one_in == 1 ? 0 : corpus_.shards.size());
  workers_.threads.for_each(taken.size(), [&](std::size_t local, std::size_t) {
    corpus_.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      if (sample.takes(corpus_.sharding.document_at(local, index))) taken[local].add(terms);
    });
  });
  return {one_in == 1 ? corpus_.shards : taken,
          corpus_.sharding,
          {corpus_.lexicon.size(), setup_.priors.num_topics()},
          method_,
          workers_};
}

/// Frees the chain, so that two never take memory at once.
Pilot::Handover Pilot::hand_over() {
  Handover handover{chain_->release_counts(), {}, stages_[stage_].one_in};
  for (Shard& shard : chain_->shards()) {
    Assignments assignments(shard);
    std::vector<TopicId>& kept = handover.topics.emplace_back();
    kept.reserve(shard.num_tokens);
    for (std::size_t document = 0; document < shard.documents.size(); ++document) {
      const std::span<TopicId> topics = assignments.of(document);
      kept.insert(kept.end(), topics.begin(), topics.end());
    }
  }
  chain_.reset();
  return handover;
}

Chain Pilot::next_chain(std::uint64_t one_in) {
  Handover last = hand_over();
  const DocumentSample before{setup_.seed, last.one_in};
  const DocumentSample now{setup_.seed, one_in};
  Chain chain = unplaced_chain(one_in);
  workers_.threads.for_each(corpus_.shards.size(), [&](std::size_t local, std::size_t) {
    Assignments assignments(chain.shards()[local]);
    const TopicId* handed = last.topics[local].data();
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
  chain.adopt(std::move(last.counts));
  return chain;
}

// The stages are stored too, so that a run goes on as it began even if later runs are planned otherwise.
void Pilot::save(const std::function<void(const Bytes&)>& write) {
  Bytes state;
  put_varint(state, stages_.size());
  for (const Stage& stage : stages_) {
    put_varint(state, stage.one_in);
    put_varint(state, stage.sweeps);
    put_fixed(state, stage.beta);
  }
  put_varint(state, stage_);
  put_varint(state, sweeps_done_);
  on_root(workers_.ranks, [&] { write(state); });
  save_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_.ranks, write);
}

void Pilot::read_state(const Bytes& state) {
  ByteReader in(state);
  stages_.resize(in.count());
  std::uint64_t before = 0;
  for (Stage& stage : stages_) {
    stage = {in.varint(), in.varint(), in.fixed<double>()};
    if (stage.one_in == 0 || before % stage.one_in != 0 || stage.sweeps == 0 || !(stage.beta > 0))
      throw MalformedBytes();
    before = stage.one_in;
  }
  stage_ = in.below(stages_.size());
  sweeps_done_ = in.below(stages_[stage_].sweeps + 1);
}

void Pilot::restore(const std::function<Bytes()>& read) {
  Bytes state;
  on_root(workers_.ranks, [&] { state = read(); });
  workers_.ranks.broadcast(state);
  together(workers_.ranks, [&] { read_state(state); });
  chain_.emplace(unplaced_chain(stages_[stage_].one_in));
  restore_chain(*chain_, corpus_, {setup_.seed, stages_[stage_].one_in}, workers_.ranks, read);
}

Chain start_warm(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                 double& merge_seconds) {
  Chain chain(corpus.shards, corpus.sharding, {corpus.lexicon.size(), setup.priors.num_topics()}, method,
              workers);
  TrainerSetup guided = setup;
  guided.word_prior = setup.warm_start;
  for (int sweep = 0; sweep < warm_sweeps; ++sweep) {
    stop_if_requested(workers, "before the first sweep");
    merge_seconds += chain.sweep(guided, combine(setup.seed, 0, sweep)).merge_seconds;
  }
  return chain;
}

}  // namespace adlda
