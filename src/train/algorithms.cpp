#include "train/algorithms.h"

#include "gibbs/gibbs_trainer.h"
#include "gibbs/init/init_plan.h"
#include "mixture/mixture.h"
#include "mixture/mixture_trainer.h"
#include "variational/variational_trainer.h"

namespace adlda {
namespace {

constexpr Family gibbs_family{
    .default_sweeps = 500,
    .storage = Storage::memory,
    .has_minibatches = false,
    .has_whole_counts = true,
    .takes_seeds = true,
    .has_deep_init = has_deep_init,
    .make_trainer =
        [](const TrainerParts& parts) {
          return make_gibbs_trainer(parts.corpus, parts.setup, parts.merge, parts.workers, parts.messages);
        },
    .memory =
        [](const RunSettings& settings, const Corpus& corpus, ThreadPool& threads) {
          const bool may_split_merge = settings.alpha == 0 && settings.earlier_fingerprint == 0;
          return gibbs_memory(corpus, settings.topics, threads, may_split_merge);
        }};

constexpr Family batch_vb_family{
    .default_sweeps = 50,
    .storage = Storage::memory,
    .has_minibatches = false,
    .has_whole_counts = false,
    .make_trainer =
        [](const TrainerParts& parts) {
          return make_variational_trainer(parts.corpus, parts.setup, {}, parts.workers);
        },
    .memory =
        [](const RunSettings& settings, const Corpus& corpus, ThreadPool& threads) {
          return variational_memory(corpus, settings.topics, corpus.totals.documents, threads.size());
        }};

constexpr Family online_vb_family{
    .default_sweeps = 10,
    .storage = Storage::disk,
    .has_minibatches = true,
    .has_whole_counts = false,
    .make_trainer =
        [](const TrainerParts& parts) {
          VariationalOptions options;
          options.minibatch = parts.settings.minibatch;
          options.schedule = {parts.settings.kappa, parts.settings.tau0};
          return make_variational_trainer(parts.corpus, parts.setup, options, parts.workers);
        },
    .memory =
        [](const RunSettings& settings, const Corpus& corpus, ThreadPool& threads) {
          return variational_memory(corpus, settings.topics, settings.minibatch, threads.size());
        }};

constexpr Family mixture_family{
    .default_sweeps = mixture_lda_sweeps + mixture_own_sweeps,
    .storage = Storage::memory,
    .has_minibatches = false,
    .has_whole_counts = true,
    .takes_seeds = true,
    .has_one_topic = true,
    .sweeps_after_convergence = mixture_own_sweeps,
    .has_deep_init = has_deep_init,
    .make_trainer =
        [](const TrainerParts& parts) {
          return make_mixture_trainer(gibbs_family.make_trainer(parts), parts.corpus, parts.setup,
                                      parts.merge, parts.workers);
        },
    // The peak is in its LDA sweeps. Their memory is freed before each thread copies the counts.
    .memory = gibbs_family.memory};

/// In the order of Algorithm's values.
constexpr std::array families{gibbs_family, batch_vb_family, online_vb_family, mixture_family};
static_assert(families.size() == names_of(Algorithm{}).size());

}  // namespace

const Family& family_of(Algorithm algorithm) { return families.at(static_cast<std::size_t>(algorithm)); }

}  // namespace adlda
