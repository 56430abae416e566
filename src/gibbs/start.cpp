#include "gibbs/start.h"

#include "base/random.h"

namespace adlda {
namespace {

/// Each stage takes one document in `one_in`, among them all of the stage before.
struct Stage {
  std::uint64_t one_in;
  std::uint64_t sweeps;
};

/// Together they cost as much as 15 sweeps, and save about 50. Smaller samples reach a given likelihood
/// sooner still, but fix topics to the accidents of a few documents, and held-out NPMI falls.
constexpr std::array<Stage, 2> stages{{{4, 40}, {2, 10}}};
constexpr double min_tokens_per_topic = 250;
constexpr double max_prior_share = 0.25;
constexpr int warm_sweeps = 5;

/// Returns the seconds spent merging.
double sweep_unless_stopped(Chain& chain, const TrainerSetup& setup, std::uint64_t seed, Workers workers) {
  stop_if_requested(workers, "before the first sweep");
  return chain.sweep(setup, seed).merge_seconds;
}

/// What a stage hands to the next.
struct Handover {
  TopicWordCounts counts;
  std::vector<std::vector<TopicId>> topics;  // By shard: those of its documents, one after the other.
  std::uint64_t one_in;
};

class Pilot {
 public:
  Pilot(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers)
      : corpus_(corpus), setup_(setup), method_(method), workers_(workers) {}

  /// A chain over one document in `one_in`, which goes on from the last stage that was run.
  Chain next_chain(std::uint64_t one_in) {
    std::vector<Documents> sample(one_in == 1 ? 0 : corpus_.shards.size());
    workers_.threads.for_each(sample.size(), [&](std::size_t local, std::size_t) {
      corpus_.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
        if (takes(one_in, local, index)) sample[local].add(terms);
      });
    });
    Chain chain(one_in == 1 ? corpus_.shards : sample, corpus_.sharding,
                {corpus_.lexicon.size(), setup_.priors.num_topics()}, method_, workers_);
    if (!last_) return chain;
    workers_.threads.for_each(corpus_.shards.size(), [&](std::size_t local, std::size_t) {
      Assignments assignments(chain.shards()[local]);
      const TopicId* next = last_->topics[local].data();
      for (std::size_t index = 0, taken = 0; index < corpus_.shards[local].size(); ++index) {
        if (!takes(one_in, local, index)) continue;
        const std::span<TopicId> topics = assignments.of(taken++);
        if (!takes(last_->one_in, local, index)) continue;
        std::copy_n(next, topics.size(), topics.begin());
        next += topics.size();
      }
      assignments.store();
    });
    chain.adopt(std::move(last_->counts));
    last_.reset();
    return chain;
  }

  /// Returns the seconds spent merging.
  double run(Stage stage) {
    Chain chain = next_chain(stage.one_in);
    TrainerSetup sampled = setup_;
    sampled.priors.beta = beta_for(stage);
    double merge_seconds = 0;
    for (std::uint64_t sweep = 0; sweep < stage.sweeps; ++sweep) {
      merge_seconds +=
          sweep_unless_stopped(chain, sampled, combine(setup_.seed, stage.one_in, sweep), workers_);
    }
    last_ = {chain.release_counts(), {}, stage.one_in};
    for (Shard& shard : chain.shards()) {
      Assignments assignments(shard);
      std::vector<TopicId>& kept = last_->topics.emplace_back();
      for (std::size_t document = 0; document < shard.documents.size(); ++document) {
        const std::span<TopicId> topics = assignments.of(document);
        kept.insert(kept.end(), topics.begin(), topics.end());
      }
    }
    return merge_seconds;
  }

  double tokens_per_topic(Stage stage) const {
    return corpus_.totals.tokens / static_cast<double>(stage.one_in * setup_.priors.num_topics());
  }

 private:
  /// Where a topic's Vβ pseudo-counts rival its share of the sample, topics form that are less coherent for
  /// good. So β shrinks, but by no more than the corpus has.
  double beta_for(Stage stage) const {
    const double bound =
        max_prior_share * tokens_per_topic(stage) / static_cast<double>(corpus_.lexicon.size());
    return std::clamp(bound, setup_.priors.beta / static_cast<double>(stage.one_in), setup_.priors.beta);
  }

  bool takes(std::uint64_t one_in, std::size_t local, std::size_t index) const {
    return combine(setup_.seed, corpus_.sharding.document_at(local, index)) % one_in == 0;
  }

  const Corpus& corpus_;
  const TrainerSetup& setup_;
  MergeMethod method_;
  Workers workers_;
  std::optional<Handover> last_;
};

}  // namespace

Chain start_from_pilot(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                       double& merge_seconds) {
  Pilot pilot(corpus, setup, method, workers);
  for (const Stage stage : stages) {
    if (pilot.tokens_per_topic(stage) >= min_tokens_per_topic) merge_seconds += pilot.run(stage);
  }
  return pilot.next_chain(1);
}

Chain start_warm(const Corpus& corpus, const TrainerSetup& setup, MergeMethod method, Workers workers,
                 double& merge_seconds) {
  Chain chain(corpus.shards, corpus.sharding, {corpus.lexicon.size(), setup.priors.num_topics()}, method,
              workers);
  TrainerSetup guided = setup;
  guided.word_prior = setup.warm_start;
  for (int sweep = 0; sweep < warm_sweeps; ++sweep)
    merge_seconds += sweep_unless_stopped(chain, guided, combine(setup.seed, 0, sweep), workers);
  return chain;
}

}  // namespace adlda
