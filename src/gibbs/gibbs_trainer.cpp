#include "gibbs/gibbs_trainer.h"

#include "base/random.h"
#include "base/stopwatch.h"
#include "gibbs/chain.h"
#include "gibbs/dirichlet_multinomial.h"
#include "gibbs/init/split_merge.h"
#include "gibbs/init/subsample_initializer.h"
#include "gibbs/stored_chain.h"
#include "options/table.h"

namespace adlda {
namespace {

/// The sweeps between updates of the priors, as is usual with MALLET's optimize-interval.
constexpr std::uint64_t learning_interval = 10;

class GibbsTrainer final : public Trainer {
 public:
  GibbsTrainer(const Corpus& corpus, TrainerSetup setup, MergeMethod method, Workers workers,
               Messages& messages)
      : corpus_(corpus), setup_(std::move(setup)), method_(method), workers_(workers), messages_(messages) {
    initializer_.emplace(plan_initialization(corpus.totals, corpus.lexicon.size(), setup_), corpus, setup_,
                         method, workers);
  }

  Initializer* initializer() override { return initializer_ ? &*initializer_ : nullptr; }

  SweepCost sweep(std::uint64_t number) override {
    const Stopwatch clock;
    if (!chain_) finish_initialization();
    double merge_seconds = chain_->sweep(setup_, combine(setup_.seed, number)).merge_seconds;
    histograms_.reset();
    const Stopwatch learning;
    if (number % learning_interval == 0 && (setup_.learned.alpha || setup_.learned.beta))
      learn_priors(*chain_, histograms(), setup_.learned, setup_.priors, workers_.ranks);
    merge_seconds += learning.seconds();
    return {clock.seconds() - merge_seconds, merge_seconds};
  }

  double log_likelihood_per_token() override {
    const ChainHistograms& tallied = histograms();
    if (!workers_.ranks.is_root()) return 0;
    const TopicWordCounts& counts = chain_->counts();
    const double tokens = std::accumulate(counts.topic_totals.begin(), counts.topic_totals.end(), 0.0);
    return (log_likelihood_of_documents(tallied.documents, setup_.priors) +
            log_likelihood_of_words(counts, tallied.cells, setup_.priors.beta, setup_.word_prior)) /
           std::max(tokens, 1.0);
  }

  bool reads_documents() const override { return !chain_; }
  const Priors& priors() const override { return setup_.priors; }

  void for_each_row(const RowVisitor& visit) const override { chain_->counts().for_each_row(visit); }

  NextDocument document_topics(std::size_t local_shard) override {
    return [assignments = Assignments(chain_->shards()[local_shard]),
            next = std::size_t{0}](std::span<double> counts) mutable {
      for (const TopicId topic : assignments.of(next++)) ++counts[to_index(topic)];
    };
  }

  void save(const std::function<void(const Bytes&)>& write) override {
    save_chain(*chain_, corpus_, {}, workers_, write);
  }

  void restore(const std::function<Bytes()>& read) override {
    initializer_.reset();
    chain_.emplace(corpus_.shards, corpus_.sharding,
                   Tiling{corpus_.lexicon.size(), setup_.priors.num_topics()}, method_, workers_);
    restore_chain(*chain_, corpus_, {}, workers_, read);
  }

 private:
  void finish_initialization() {
    chain_.emplace(initializer_->finish(setup_.priors));
    initializer_.reset();
    const bool has_tokens =
        any_rank(workers_.ranks, std::ranges::any_of(chain_->shards(), &Shard::num_tokens));
    run_on_all_ranks(workers_.ranks, [&] {
      if (has_tokens) return;
      throw InputError(
          "nothing to train on: all weights were rounded to 0, as Gibbs sampling takes whole counts",
          fmt::format("scale the weights up, or use {} or batch-vb", opt::algorithm.set_to("online-vb")));
    });
    if (any_rank(workers_.ranks, std::ranges::any_of(chain_->shards(), &Shard::was_rounded))) {
      messages_.warn(
          fmt::format("Gibbs sampling takes whole counts, so fractional weights were rounded up or down "
                      "without bias; {} and batch-vb use them as they are",
                      opt::algorithm.set_to("online-vb")));
    }
  }

  const ChainHistograms& histograms() {
    if (!histograms_) histograms_ = tally_chain(*chain_, workers_);
    return *histograms_;
  }

  const Corpus& corpus_;
  TrainerSetup setup_;
  MergeMethod method_;
  Workers workers_;
  Messages& messages_;
  std::optional<SubsampleInitializer> initializer_;  // Until there is a chain.
  std::optional<Chain> chain_;
  std::optional<ChainHistograms> histograms_;  // Of the last sweep, once something has needed them.
};

}  // namespace

std::unique_ptr<Trainer> make_gibbs_trainer(const Corpus& corpus, TrainerSetup setup, MergeMethod method,
                                            Workers workers, Messages& messages) {
  return std::make_unique<GibbsTrainer>(corpus, std::move(setup), method, workers, messages);
}

std::uint64_t gibbs_memory(const Corpus& corpus, std::size_t num_topics, ThreadPool& threads,
                           bool may_split_merge) {
  const auto topics = static_cast<double>(num_topics);
  const auto longest_short = static_cast<double>(Shard::default_longest_short(num_topics));
  const auto num_words = static_cast<double>(corpus.lexicon.size());
  const std::size_t num_threads = threads.size();
  // The sampler's scratch, and the histograms that the priors are learned from.
  auto bytes = static_cast<double>(num_threads * num_topics * 2 * sizeof(SamplerScratch::Topic) +
                                   tallying_memory(num_topics, num_threads));
  const double split_merge_size = may_split_merge ? split_merge_share(corpus.totals, num_topics) : 0;
  std::vector<double> by_shard(corpus.shards.size());
  threads.for_each(by_shard.size(), [&](std::size_t local, std::size_t) {
    double tokens = 0;
    double chain = 0;
    corpus.shards[local].for_each([&](std::size_t, const std::vector<Term>& terms) {
      const double length = total_weight(terms);
      tokens += length;
      // A short document is padded by half a group, and a long one has a row. While a sample grows, half of
      // the tokens' topics are held twice.
      const double layout = length <= longest_short ? sizeof(TopicId) * ShortToken::group_size / 2.0
                                                    : topics * (length <= UINT8_MAX ? 1 : 2);
      chain += sizeof(Shard::Document) + (sizeof(ShortToken) + 1.5 * sizeof(TopicId)) * length + layout;
    });
    by_shard[local] = std::max(chain, split_merge_size * (chain + split_merge_bytes_per_token * tokens));
    by_shard[local] +=
        32 * std::min(num_words, tokens) + 16 * topics + 8 * num_words * topics / Tiling::max_cells;
  });
  bytes = std::accumulate(by_shard.begin(), by_shard.end(), bytes);
  // A word has no more cells than topics, and seldom as many as half its documents.
  for (const std::uint64_t frequency : corpus.lexicon.document_frequencies) {
    bytes += sizeof(Cell) * std::min(topics, 1 + static_cast<double>(frequency) / 2);
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace adlda
