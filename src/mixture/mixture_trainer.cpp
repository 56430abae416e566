#include "mixture/mixture_trainer.h"

#include <malloc.h>
#include <algorithm>
#include <numeric>

#include "base/stopwatch.h"
#include "corpus/in_order.h"
#include "counts/document_changes.h"
#include "mixture/mixture_sampler.h"
#include "model/word_weights.h"

namespace adlda {
namespace {

// These count the mixture's own sweeps, which follow LDA's.

/// From this sweep on all weights are larger, which anneals the chain: documents end in their likeliest
/// topics.
constexpr std::uint64_t first_annealed_sweep = mixture_own_sweeps - 9;
constexpr float annealing_factor = 4;
/// A shorter run skips ahead to this sweep, so that its model has the annealed sweeps and ten before them.
constexpr std::uint64_t first_finishing_sweep = first_annealed_sweep - 10;

// A checkpoint's first piece.
constexpr std::string_view lda_stage = "lda";
constexpr std::string_view mixture_stage = "mixture";

class MixtureTrainer final : public Trainer {
 public:
  MixtureTrainer(std::unique_ptr<Trainer> lda, const Corpus& corpus, TrainerSetup setup, MergeMethod method,
                 Workers workers)
      : lda_(std::move(lda)),
        corpus_(corpus),
        setup_(std::move(setup)),
        workers_(workers),
        counts_({corpus.lexicon.size(), setup_.priors.num_topics()}),
        merger_(method, workers),
        samplers_(workers.threads.size()),
        has_word_(corpus.shards.size(), std::vector<bool>(corpus.lexicon.size())) {
    for (const Documents& shard : corpus.shards) topics_.emplace_back(shard.size(), no_topic());
    workers.threads.for_each(topics_.size(), [&](std::size_t local, std::size_t) {
      corpus.shards[local].for_each([&](std::size_t, const std::vector<Term>& terms) {
        for (const Term& term : terms) has_word_[local][to_index(term.word)] = true;
      });
    });
  }

  Initializer* initializer() override { return lda_ ? lda_->initializer() : nullptr; }

  SweepCost sweep(std::uint64_t number) override {
    if (lda_ && number <= lda_sweeps_) return lda_->sweep(number);
    Stopwatch clock;
    if (lda_) take_over();
    const std::vector<float> weights = weights_in(number);
    const std::vector<double> masses = topic_masses(std::bind_front(&MixtureTrainer::counts_of, this),
                                                    weights, setup_.mixture_prior, num_topics(), workers_);
    const Assignments before = topics_;
    workers_.threads.for_each(topics_.size(), [&](std::size_t local, std::size_t worker) {
      const Rows rows = counts_of([&](WordId word) { return has_word_[local][to_index(word)]; });
      samplers_[worker].sample(
          {rows, sizes_, weights, {.word = setup_.mixture_prior}, setup_.closed_topics, masses},
          combine(setup_.seed, number, corpus_.sharding.shard_at(local)), corpus_.shards[local],
          topics_[local]);
    });
    const double sample_seconds = clock.lap();
    merge(before);
    return {sample_seconds, clock.lap()};
  }

  void set_converged(std::uint64_t sweep) override { lda_sweeps_ = sweep; }

  std::uint64_t finishing_sweep(std::uint64_t done) override {
    if (done >= lda_sweeps_ + mixture_own_sweeps) return 0;
    const std::uint64_t number = std::max(done + 1, lda_sweeps_ + first_finishing_sweep);
    sweep(number);
    return number;
  }

  /// With weights of 1, since likelihoods under changing weights could not be compared.
  double log_likelihood_per_token() override {
    if (lda_) return lda_->log_likelihood_per_token();
    const std::vector<float> ones(corpus_.lexicon.size(), 1);
    return mixture_log_likelihood({counts_of(nullptr), sizes_, ones, {.word = setup_.mixture_prior}},
                                  setup_.word_prior) /
           std::accumulate(counts_.topic_totals.begin(), counts_.topic_totals.end(), 0.0);
  }

  bool reads_documents() const override { return true; }
  const Priors& priors() const override { return lda_ ? lda_->priors() : setup_.priors; }
  void for_each_row(const RowVisitor& visit) const override {
    lda_ ? lda_->for_each_row(visit) : counts_.for_each_row(visit);
  }

  NextDocument document_topics(std::size_t /*local_shard*/) override {
    throw std::logic_error("a mixture's documents are to be inferred");
  }

  void save(const std::function<void(const Bytes&)>& write) override {
    constexpr std::size_t documents_per_piece = 1 << 18;
    run_on_root(workers_.ranks, [&] { write(Bytes(lda_ ? lda_stage : mixture_stage)); });
    if (lda_) return lda_->save(write);
    gather_in_order(
        corpus_.sharding, workers_, corpus_.totals.documents, documents_per_piece,
        [&](std::size_t local, std::size_t index, Bytes& data) { put_fixed(data, topics_[local][index]); },
        write);
  }

  void restore(const std::function<Bytes()>& read) override {
    Bytes stage;
    run_on_root(workers_.ranks, [&] { stage = read(); });
    workers_.ranks.broadcast(stage);
    if (stage == lda_stage) return lda_->restore(read);
    lda_.reset();
    const Assignments unplaced = topics_;
    scatter_in_order(corpus_.sharding, workers_, corpus_.totals.documents, read,
                     [&](std::size_t local, std::size_t index, std::string_view data) {
                       topics_[local][index] = ByteReader(data).fixed<TopicId>();
                       if (topics_[local][index] > no_topic()) throw MalformedBytes();
                     });
    run_on_all_ranks(workers_.ranks, [&] {
      for (std::size_t local = 0; local < topics_.size(); ++local) {
        corpus_.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
          if (terms.empty() != (topics_[local][index] == no_topic())) throw MalformedBytes();
        });
      }
    });
    merge(unplaced);
  }

 private:
  /// By this rank's shard and document.
  using Assignments = std::vector<std::vector<TopicId>>;

  std::size_t num_topics() const { return counts_.tiling.num_topics; }
  TopicId no_topic() const { return topic_at(num_topics()); }
  Rows counts_of(WordTest wanted) const {
    return sum_of_rows(std::bind_front(&TopicWordCounts::for_each_row_of, &counts_, std::move(wanted)),
                       setup_.word_prior);
  }

  std::vector<float> weights_in(std::uint64_t sweep) const {
    std::vector<double> totals(num_topics());
    for (std::size_t k = 0; k < totals.size(); ++k)
      totals[k] = static_cast<double>(counts_.topic_totals[k]) + setup_.word_prior.total(k);
    std::vector<float> weights = informativeness_weights(std::bind_front(&MixtureTrainer::counts_of, this),
                                                         corpus_.lexicon.size(), std::move(totals), workers_);
    for (float& weight : weights)
      weight *= sweep >= lda_sweeps_ + first_annealed_sweep ? annealing_factor : 1;
    return weights;
  }

  void take_over() {
    const Assignments unplaced = topics_;
    workers_.threads.for_each(topics_.size(), [&](std::size_t local, std::size_t) {
      const NextDocument next = lda_->document_topics(local);
      std::vector<double> counts(num_topics());
      corpus_.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
        std::ranges::fill(counts, 0);
        next(counts);
        for (const TopicId topic : setup_.closed_topics) counts[to_index(topic)] = -1;
        if (!terms.empty())
          topics_[local][index] = topic_at(std::ranges::max_element(counts) - counts.begin());
      });
    });
    setup_.priors = lda_->priors();
    lda_.reset();
    ::malloc_trim(0);  // Or both stages would count towards the peak.
    merge(unplaced);
  }

  void merge(const Assignments& before) {
    const std::vector<CountChanges> changes =
        make_each(workers_.threads, topics_.size(), [&](std::size_t local) {
          return document_changes(corpus_.shards[local], before[local], topics_[local], counts_.tiling);
        });
    merger_.merge(changes, counts_);
    sizes_.assign(num_topics() + 1, 0);
    for (const std::vector<TopicId>& shard : topics_) {
      for (const TopicId topic : shard) ++sizes_[to_index(topic)];
    }
    sizes_.pop_back();
    workers_.ranks.allreduce_sum(sizes_);
  }

  std::unique_ptr<Trainer> lda_;  // Until its sweeps are done.
  std::uint64_t lda_sweeps_ = mixture_lda_sweeps;
  const Corpus& corpus_;
  TrainerSetup setup_;
  Workers workers_;
  Assignments topics_;
  TopicWordCounts counts_;
  std::vector<std::int64_t> sizes_;
  Merger merger_;
  std::vector<Unshared<MixtureSampler>> samplers_;
  std::vector<std::vector<bool>> has_word_;  // By shard.
};

}  // namespace

std::unique_ptr<Trainer> make_mixture_trainer(std::unique_ptr<Trainer> lda, const Corpus& corpus,
                                              TrainerSetup setup, MergeMethod method, Workers workers) {
  return std::make_unique<MixtureTrainer>(std::move(lda), corpus, std::move(setup), method, workers);
}

}  // namespace adlda
