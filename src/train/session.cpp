#include "train/session.h"

#include <fmt/format.h>
#include <malloc.h>

#include "base/stopwatch.h"
#include "train/trainable.h"

namespace adlda {
namespace {

/// Without held-out text, topics are scored on about this many training documents.
constexpr std::uint64_t scoring_sample = 100'000;

/// The priors that a new run starts from, and which of them it learns.
TrainerSetup starting_setup(const RunSettings& settings, const TopicModel* earlier) {
  const auto num_topics = static_cast<double>(settings.topics);
  TrainerSetup setup;
  setup.priors = earlier != nullptr
                     ? earlier->priors
                     : Priors{std::vector(settings.topics, std::min(0.1, 5 / num_topics)), 0.01};
  if (settings.alpha > 0) std::ranges::fill(setup.priors.alpha, settings.alpha);
  if (settings.beta > 0) setup.priors.beta = settings.beta;
  // In an update, beta is only one part of each word's prior, so the earlier model's stays.
  setup.learned = {settings.alpha == 0, settings.beta == 0 && earlier == nullptr};
  setup.seed = settings.seed;
  setup.simd = settings.simd;
  return setup;
}

}  // namespace

TrainingSession::TrainingSession(RecordStream& records, const RunSettings& settings,
                                 const TopicModel* earlier, SessionOptions options, Workers workers,
                                 Messages& messages)
    : settings_(settings),
      family_(family_of(settings.algorithm)),
      options_(std::move(options)),
      workers_(workers),
      messages_(messages),
      corpus_(load_corpus(records,
                          {.num_shards = settings.shards,
                           .storage = family_.storage,
                           .keep_names = options_.keep_names,
                           .count_copies = options_.count_copies,
                           .earlier = earlier != nullptr ? &earlier->lexicon : nullptr},
                          workers)),
      setup_(starting_setup(settings, earlier)) {
  check_trainable(corpus_, options_.corpus_name, family_, workers.ranks);
  if (options_.merge != MergeMethod::automatic && !family_.has_whole_counts) {
    messages.warn(
        fmt::format("--merge {} has no effect on {}, which always sums the rows of a minibatch's words",
                    name_of(options_.merge), name_of(settings.algorithm)));
  }
  if (options_.eval_every && !options_.held_out) options_.held_out.emplace(corpus_, workers, scoring_sample);
  if (earlier != nullptr) inherit(*earlier);
  ::malloc_trim(0);  // What reading has freed would otherwise count towards the peak.
}

void TrainingSession::inherit(const TopicModel& earlier) {
  earlier_counts_ = ModelCounts(earlier.num_topics());
  for (std::size_t word = 0; word < corpus_.lexicon.size(); ++word) {
    const auto id = earlier.lexicon.words.find(corpus_.lexicon.words[word_at(word)]);
    earlier_counts_.add_word(id ? earlier.counts.of_word(*id) : std::span<const TopicCount>());
  }
  setup_.word_prior = carried_ = {&earlier_counts_, settings_.keep};
  // All of the counts, however few are to stay, so that topics keep their numbers.
  setup_.warm_start = {&earlier_counts_, std::max(settings_.keep, 1.0)};
}

std::uint64_t TrainingSession::memory_needed() const {
  return family_.memory(settings_, corpus_, workers_.threads.size()) +
         (options_.eval_every ? scoring_memory(settings_.topics, default_scored_words) : 0);
}

void TrainingSession::make_trainer() {
  trainer_ = family_.make_trainer({settings_, setup_, corpus_, options_.merge, workers_, messages_});
}

void TrainingSession::restore(std::uint64_t sweeps_done, const Priors& priors,
                              const std::function<Bytes()>& read) {
  sweeps_done_ = sweeps_done;
  setup_.priors = priors;
  make_trainer();
  trainer_->restore(read);
}

void TrainingSession::run(std::initializer_list<TrainingObserver*> observers) {
  if (!trainer_) make_trainer();
  for (TrainingObserver* observer : observers) observer->on_start(*this);
  while (sweeps_done_ < settings_.sweeps) {
    SweepReport report = sweep();
    const bool stops = !report.is_last && stop_requested(workers_);
    report.is_last |= stops;
    for (TrainingObserver* observer : observers) observer->on_sweep(*this, report);
    if (stops) throw StoppedOnRequest(fmt::format("after sweep {}", sweeps_done_));
  }
}

SweepReport TrainingSession::sweep() {
  Communicator& ranks = workers_.ranks;
  const std::uint64_t sent_before = ranks.bytes_sent();
  SweepReport report;
  report.cost = trainer_->sweep(sweeps_done_ + 1);
  report.sweep = ++sweeps_done_;
  report.merge_bytes = std::ranges::max(all_gather_values(ranks, ranks.bytes_sent() - sent_before));
  report.is_last = sweeps_done_ == settings_.sweeps;
  if (!trainer_->reads_documents() && !options_.keep_documents) corpus_.shards.clear();

  if (options_.eval_every && (report.is_last || sweeps_done_ % *options_.eval_every == 0)) {
    const Stopwatch clock;
    report.quality = {trainer_->log_likelihood_per_token(), mean_of(score(top_words()))};
    report.eval_seconds = clock.seconds();
  }
  return report;
}

TopicModel TrainingSession::model_head() const {
  return {settings_.algorithm, corpus_.settings, corpus_.lexicon, trainer_->priors(),
          ModelCounts(settings_.topics)};
}

void TrainingSession::for_each_row(const RowVisitor& visit) const {
  if (!carried_) return trainer_->for_each_row(visit);
  std::vector<TopicCount> sum;
  trainer_->for_each_row([&](WordId word, std::span<const TopicCount> row) {
    sum.assign(row.begin(), row.end());
    carried_.for_each_cell(word, [&](std::size_t topic, double count) {
      sum.push_back({topic_at(topic), count});
    });
    collect_row(sum);
    visit(word, sum);
  });
}

TopicModel TrainingSession::model() const {
  TopicModel model = model_head();
  for_each_row([&](WordId, std::span<const TopicCount> row) { model.counts.add_word(row); });
  return model;
}

WordLists TrainingSession::top_words() const {
  const Vocabulary& words = corpus_.lexicon.words;
  const auto rows = [&](const RowVisitor& visit) { for_each_row(visit); };
  return spelt_out(find_top_words(rows, words, settings_.topics, default_scored_words), words);
}

}  // namespace adlda
