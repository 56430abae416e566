#include "train/algorithms.h"

#include <fmt/format.h>

#include "gibbs/gibbs_trainer.h"
#include "variational/variational_trainer.h"

namespace adlda {
namespace {

VariationalOptions variational_options(const RunSettings& settings) {
  VariationalOptions options;
  if (settings.algorithm == Algorithm::online_vb) {
    options.minibatch = settings.minibatch;
    options.schedule = {settings.kappa, settings.tau0};
  }
  return options;
}

}  // namespace

TrainerSetup starting_setup(const RunSettings& settings, const TopicModel* earlier) {
  const auto num_topics = static_cast<double>(settings.topics);
  TrainerSetup setup;
  setup.priors = earlier != nullptr
                     ? earlier->priors
                     : Priors{std::vector(settings.topics, std::min(0.1, 5 / num_topics)), 0.01};
  if (settings.alpha > 0) std::ranges::fill(setup.priors.alpha, settings.alpha);
  if (settings.beta > 0) setup.priors.beta = settings.beta;
  // With --from, beta is only one part of each word's prior, so the earlier model's stays.
  setup.learned = {settings.alpha == 0, settings.beta == 0 && earlier == nullptr};
  setup.seed = settings.seed;
  setup.simd = settings.simd;
  setup.keep = settings.keep;
  return setup;
}

std::unique_ptr<Trainer> make_trainer(const RunSettings& settings, TrainerSetup setup, const Corpus& corpus,
                                      MergeMethod merge, Workers workers, Messages& messages) {
  if (settings.algorithm != Algorithm::gibbs)
    return make_variational_trainer(corpus, setup, variational_options(settings), workers);
  return make_gibbs_trainer(corpus, std::move(setup), merge, workers, messages);
}

std::uint64_t training_memory(const RunSettings& settings, const Corpus& corpus, std::size_t num_threads) {
  if (settings.algorithm == Algorithm::gibbs) return gibbs_memory(corpus, settings.topics);
  return variational_memory(corpus, settings.topics, variational_options(settings).minibatch, num_threads);
}

void check_trainable(const Corpus& corpus, const ReadOptions& read) {
  if (corpus.totals.documents > corpus.totals.empty_documents) return;
  const std::string names = read.paths.empty() ? "the corpus" : fmt::to_string(fmt::join(read.paths, ", "));
  throw InputError(
      fmt::format("{}: nothing to train on: {}", names,
                  corpus.totals.documents == 0 ? "there are no documents" : "no document has a word"),
      "check the file, --format, and the filters --min-docs, --max-share and --stopwords");
}

TopicModel model_head(const RunSettings& settings, const Corpus& corpus, const Trainer& trainer) {
  return {settings.algorithm, corpus.settings, corpus.lexicon, trainer.priors(),
          ModelCounts(settings.topics)};
}

TopicModel whole_model(const RunSettings& settings, const Corpus& corpus, const Trainer& trainer) {
  TopicModel model = model_head(settings, corpus, trainer);
  trainer.for_each_row([&](WordId, std::span<const TopicCount> row) { model.counts.add_word(row); });
  return model;
}

}  // namespace adlda
