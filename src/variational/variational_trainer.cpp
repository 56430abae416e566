#include "variational/variational_trainer.h"

#include <cmath>

#include "base/stopwatch.h"
#include "corpus/document_stream.h"
#include "variational/online_lda.h"

namespace adlda {
namespace {

/// The most documents that are fitted at once to compute the bound.
constexpr std::uint64_t fitted_at_once = 4096;

StartingCounts default_initial_counts(const TrainerSetup& setup) {
  if (setup.warm_start) {
    return [&setup](WordId word, std::span<float> counts) {
      setup.warm_start.for_each_cell(word, [&](std::size_t k, double count) {
        counts[k] = static_cast<float>(std::max(0.0, count - setup.word_prior.at(word, topic_at(k))));
      });
    };
  }
  // Uniform, with the mean and variance of the Gamma(100, 1/100) in Hoffman's onlineldavb.
  return [seed = setup.seed](WordId word, std::span<float> counts) {
    RandomStream random(combine(seed, to_index(word)));
    for (float& count : counts) count = 1 + 0.3464F * (random.uniform_float() - 0.5F);
  };
}

class VariationalTrainer final : public Trainer {
 public:
  VariationalTrainer(const Corpus& corpus, const TrainerSetup& setup, VariationalOptions options,
                     Workers workers)
      : corpus_(corpus),
        setup_(setup),
        options_(std::move(options)),
        workers_(workers),
        lda_(corpus.lexicon.size(), setup, options_.rule, workers) {}

  SweepCost sweep(std::uint64_t number) override {
    const Stopwatch clock;
    if (number == 1)
      lda_.topics().start_from(options_.start ? options_.start : default_initial_counts(setup_),
                               workers_.threads);
    const std::uint64_t documents = corpus_.totals.documents;
    const std::uint64_t size = std::min(options_.minibatch, documents);
    std::uint64_t update = (number - 1) * divide_up(documents, size);
    double merge_seconds = 0;
    for_each_minibatch(size, size < documents ? std::optional(combine(setup_.seed, number)) : std::nullopt,
                       [&](const Minibatch& minibatch, double share) {
                         // Sweep 1 has no state worth saving, so it may stop midway.
                         if (number == 1) stop_if_requested(workers_, "before the first sweep");
                         // A short last minibatch is scaled up to the whole corpus too, so its step is
                         // reduced in proportion.
                         merge_seconds += lda_.update(minibatch, share * options_.schedule.step(++update),
                                                      static_cast<double>(documents));
                       });
    const Stopwatch learning;
    if (setup_.learned.beta) lda_.learn_beta();
    merge_seconds += learning.seconds();
    return {clock.seconds() - merge_seconds, merge_seconds};
  }

  double log_likelihood_per_token() override {
    const double unit = 1e-12 * (corpus_.totals.tokens + static_cast<double>(corpus_.totals.documents));
    std::vector<std::int64_t> by_part(corpus_.shards.size());
    for_each_minibatch(std::clamp(options_.minibatch, std::uint64_t{256}, fitted_at_once), std::nullopt,
                       [&](const Minibatch& minibatch, double) {
                         lda_.fit(minibatch,
                                  [&](std::size_t part, std::span<const Term>, const DocumentFit& fit) {
                                    by_part[part] += std::llround(fit.bound() / unit);
                                  });
                       });
    const std::int64_t of_documents =
        sum_over(workers_.ranks, std::accumulate(by_part.begin(), by_part.end(), std::int64_t{0}));
    if (!workers_.ranks.is_root()) return 0;
    return (static_cast<double>(of_documents) * unit + lda_.topics().bound(priors().beta, workers_.threads)) /
           std::max(corpus_.totals.tokens, 1e-6);
  }

  bool reads_documents() const override { return true; }
  const Priors& priors() const override { return lda_.priors(); }
  void for_each_row(const RowVisitor& visit) const override {
    lda_.topics().for_each_row(priors().beta, visit);
  }

  NextDocument document_topics(std::size_t local_shard) override {
    return [fit = lda_.fitter(), documents = DocumentCursor(corpus_.shards[local_shard])](
               std::span<double> counts) mutable { fit(documents.next(), counts); };
  }

  void save(const std::function<void(const Bytes&)>& write) override {
    run_on_root(workers_.ranks, [&] { lda_.topics().save(write); });
  }

  void restore(const std::function<Bytes()>& read) override {
    lda_.topics().restore([&] {
      Bytes piece;
      run_on_root(workers_.ranks, [&] { piece = read(); });
      workers_.ranks.broadcast(piece);
      return piece;
    });
  }

 private:
  /// Documents were dealt to the shards round-robin, so each minibatch takes an even part from every shard.
  void for_each_minibatch(std::uint64_t size, std::optional<std::uint64_t> seed,
                          const std::function<void(const Minibatch&, double share)>& use) const {
    const Sharding& sharding = corpus_.sharding;
    std::vector<DocumentStream> streams;
    for (const Documents& shard : corpus_.shards) {
      streams.emplace_back(
          shard, seed ? std::optional(combine(*seed, sharding.shard_at(streams.size()))) : std::nullopt);
    }
    Minibatch minibatch(streams.size());
    for (std::uint64_t first = 0; first < corpus_.totals.documents; first += size) {
      const std::uint64_t end = std::min(corpus_.totals.documents, first + size);
      for (std::size_t local = 0; local < streams.size(); ++local) {
        minibatch[local].clear();
        streams[local].take(sharding.num_before(local, end) - sharding.num_before(local, first),
                            minibatch[local]);
      }
      use(minibatch, static_cast<double>(end - first) / static_cast<double>(size));
    }
  }

  const Corpus& corpus_;
  TrainerSetup setup_;
  VariationalOptions options_;
  Workers workers_;
  OnlineLda lda_;
};

}  // namespace

double StepSchedule::step(std::uint64_t update) const {
  return rate * std::pow(tau0 + static_cast<double>(update), -kappa);
}

std::unique_ptr<Trainer> make_variational_trainer(const Corpus& corpus, const TrainerSetup& setup,
                                                  VariationalOptions options, Workers workers) {
  return std::make_unique<VariationalTrainer>(corpus, setup, std::move(options), workers);
}

std::uint64_t variational_memory(const Corpus& corpus, std::size_t num_topics, std::uint64_t minibatch,
                                 std::size_t num_threads) {
  const double share =
      std::min(1.0, static_cast<double>(minibatch) / static_cast<double>(corpus.totals.documents));
  double minibatch_words = 0;
  for (const std::uint64_t frequency : corpus.lexicon.document_frequencies)
    minibatch_words += 1 - std::pow(1 - share, frequency);
  const std::size_t row_bytes = padded_topics(num_topics) * (sizeof(float) + num_threads * sizeof(double));
  return corpus.lexicon.size() * num_topics * sizeof(float) +
         static_cast<std::uint64_t>(minibatch_words) * row_bytes;
}

}  // namespace adlda
