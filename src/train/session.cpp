#include "train/session.h"

#include <fmt/format.h>
#include <malloc.h>

#include "base/stopwatch.h"
#include "mixture/mixture.h"
#include "options/table.h"
#include "train/seeds.h"

namespace adlda {
namespace {

/// The priors that a new run starts from, and which of them it learns.
TrainerSetup starting_setup(const RunSettings& settings) {
  const auto num_topics = static_cast<double>(settings.topics);
  TrainerSetup setup;
  setup.priors = {std::vector(settings.topics, std::min(0.1, 5 / num_topics)), 0.01};
  if (settings.alpha > 0) std::ranges::fill(setup.priors.alpha, settings.alpha);
  if (settings.beta > 0) setup.priors.beta = settings.beta;
  setup.learned = {settings.alpha == 0, settings.beta == 0};
  setup.seed = settings.seed;
  setup.simd = settings.simd;
  return setup;
}

struct Pause {
  bool stops;
  bool saves;
};

/// Collective. One round trip decides both, since on many ranks a step takes only milliseconds.
Pause agree_on_pause(std::initializer_list<TrainingObserver*> observers, Workers workers) {
  const bool stops = workers.stop != nullptr && *workers.stop;
  std::array<std::int64_t, 2> votes{stops ? 1 : 0,
                                    std::ranges::count_if(observers, &TrainingObserver::is_due_to_save)};
  workers.ranks.allreduce_sum(votes);
  return {votes[0] > 0, votes[0] + votes[1] > 0};
}

}  // namespace

TrainingSession::TrainingSession(Corpus corpus, const RunSettings& settings, const TrainingExtras& extras,
                                 SessionOptions options, Workers workers, Messages& messages)
    : settings_(settings),
      family_(family_of(settings.algorithm)),
      options_(std::move(options)),
      workers_(workers),
      messages_(messages),
      corpus_(std::move(corpus)),
      setup_(starting_setup(settings)) {
  if (options_.merge != MergeMethod::automatic && !family_.has_whole_counts) {
    messages.warn(fmt::format("{} has no effect on {}, which always sums the rows of a minibatch's words",
                              opt::merge.set_to(name_of(options_.merge)), name_of(settings.algorithm)));
  }
  if (family_.has_one_topic && corpus_.settings.tokenizer.rules.keeps_words_whole)
    setup_.mixture_prior = mixture_prior_for(corpus_.lexicon, settings.topics);
  if (extras.earlier != nullptr) start_from(*extras.earlier, extras.may_repeat_text);
  setup_.closed_topics = options_.constraints.closed_topics;
  for (const TopicId topic : setup_.closed_topics) setup_.priors.alpha[to_index(topic)] = min_prior;
  setup_.has_free_topics = family_.has_deep_init != nullptr && !update_ && options_.constraints.seeds.empty();
  stops_at_convergence_ = family_.has_deep_init != nullptr && !settings.sweeps_were_given;
  if (stops_at_convergence_ || family_.sweeps_after_convergence > 0)
    convergence_.emplace(corpus_.totals.tokens, family_.has_deep_init(corpus_.totals, setup_));
  ::malloc_trim(0);  // What reading has freed would otherwise count towards the peak.
}

void TrainingSession::start_from(const TopicModel& earlier, bool may_repeat_text) {
  update_.emplace(earlier, corpus_,
                  UpdateSetup{*settings_.update, settings_.keep, settings_.alpha,
                              settings_.earlier_fingerprint, settings_.seed});
  run_on_all_ranks(workers_.ranks, [&] {
    if (!update_->repeats_text() || may_repeat_text) return;
    throw InputError(
        options_.corpus_name + " is the very text of this model's last update, and would count twice",
        "give new text, or update the model before it");
  });
  update_->inherit_priors(earlier.priors, setup_);
  setup_.mixture_prior = earlier.mixture_prior;
}

std::uint64_t TrainingSession::memory_needed() const {
  RunSettings largest = settings_;
  if (largest.update) largest.topics += largest.update->new_topics;
  return family_.memory(largest, corpus_, workers_.threads) +
         (update_ ? update_->memory_needed(family_.has_whole_counts) : 0) +
         (options_.eval_every ? scoring_memory(largest.topics, default_words) : 0);
}

void TrainingSession::make_trainer() {
  if (update_) update_->guide(setup_);
  if (family_.takes_seeds && !options_.constraints.seeds.empty()) {
    seeded_prior_ = seeded_prior(options_.constraints.seeds, corpus_, setup_, options_.merge, workers_);
    setup_.word_prior = {&seeded_prior_, 1};
  }
  trainer_ = family_.make_trainer({settings_, setup_, corpus_, options_.merge, workers_, messages_});
}

Sections TrainingSession::sections() const {
  Sections sections = corpus_.settings.sections();
  if (setup_.priors.num_topics() > settings_.topics) update_->save(sections[std::string(new_topics_section)]);
  if (setup_.mixture_prior != plain_mixture_prior)
    put_fixed(sections[std::string(mixture_prior_section)], setup_.mixture_prior);
  if (sweeps_done_ == 0) sections.emplace(initialization_section, Bytes());
  if (stops_at_convergence_) convergence_->write(sections[std::string(convergence_section)]);
  if (convergence_ && family_.sweeps_after_convergence > 0)
    convergence_->write(sections[std::string(phase_convergence_section)]);
  return sections;
}

void TrainingSession::save(const std::function<void(const Bytes&)>& write) {
  if (sweeps_done_ == 0) return trainer_->initializer()->save(write);
  trainer_->save(write);
}

void TrainingSession::restore(std::uint64_t sweeps_done, const Priors& priors, const Sections& sections,
                              const std::function<Bytes()>& read) {
  sweeps_done_ = sweeps_done;
  setup_.priors = priors;
  const auto prior = sections.find(mixture_prior_section);
  setup_.mixture_prior =
      prior != sections.end() ? ByteReader(prior->second).fixed<double>() : plain_mixture_prior;
  if (const auto found = sections.find(new_topics_section); found != sections.end())
    update_->restore(found->second);
  // A run that was given its sweeps, or whose checkpoint has no test of convergence, makes them all.
  stops_at_convergence_ = stops_at_convergence_ && sections.contains(convergence_section);
  const auto rule =
      sections.find(sections.contains(convergence_section) ? convergence_section : phase_convergence_section);
  convergence_ =
      convergence_ && rule != sections.end() ? std::optional(ConvergenceTest(rule->second)) : std::nullopt;
  make_trainer();
  if (has_converged()) trainer_->set_converged(convergence_->sweeps());
  if (sweeps_done > 0) return trainer_->restore(read);
  if (trainer_->initializer() == nullptr) throw MalformedBytes();
  trainer_->initializer()->restore(read);
}

SweepReport TrainingSession::initialize(std::initializer_list<TrainingObserver*> observers) {
  SweepReport report;
  for (Initializer* const initializer = trainer_->initializer();
       initializer != nullptr && initializer->work_left() > 0;) {
    const std::uint64_t sent_before = workers_.ranks.bytes_sent();
    report.cost += initializer->step();
    report.merge_bytes += workers_.ranks.bytes_sent() - sent_before;
    const auto [stops, saves] = agree_on_pause(observers, workers_);
    for (TrainingObserver* observer : observers) observer->on_init_step(*this, *initializer, saves);
    if (stops) throw StoppedOnRequest("before the first sweep");
  }
  return report;
}

void TrainingSession::run(std::initializer_list<TrainingObserver*> observers) {
  if (!trainer_) {
    if (update_) update_->add_new_topics(setup_, options_.merge, workers_);
    make_trainer();
  }
  for (TrainingObserver* observer : observers) observer->on_start(*this);
  SweepReport of_initialization = initialize(observers);
  while (!is_done()) {
    SweepReport report = sweep(std::exchange(of_initialization, {}));
    const auto [stops, saves] = report.is_last ? Pause{false, true} : agree_on_pause(observers, workers_);
    report.is_last |= stops;
    report.saves = saves;
    for (TrainingObserver* observer : observers) observer->on_sweep(*this, report);
    if (stops) throw StoppedOnRequest(fmt::format("after sweep {}", sweeps_done_));
  }
  finish();
}

void TrainingSession::finish() {
  for (std::uint64_t done = sweeps_done_; (done = trainer_->finishing_sweep(done)) != 0;)
    stop_if_requested(workers_, fmt::format("after sweep {}", sweeps_done_));
}

SweepReport TrainingSession::sweep(SweepReport report) {
  Communicator& ranks = workers_.ranks;
  const std::uint64_t sent_before = ranks.bytes_sent() - report.merge_bytes;
  report.cost += trainer_->sweep(sweeps_done_ + 1);
  report.sweep = ++sweeps_done_;
  report.merge_bytes = std::ranges::max(all_gather_values(ranks, ranks.bytes_sent() - sent_before));
  if (sweeps_done_ % ConvergenceTest::interval == 0 && is_testing_convergence()) {
    const Stopwatch clock;
    convergence_->record(broadcast_value(ranks, trainer_->log_likelihood_per_token()));
    if (has_converged()) trainer_->set_converged(sweeps_done_);
    report.cost.merge_seconds += clock.seconds();
  }
  report.is_last = is_done();
  if (!trainer_->reads_documents() && !options_.keep_documents) corpus_.shards.clear();

  if (options_.eval_every && (report.is_last || sweeps_done_ % *options_.eval_every == 0)) {
    const Stopwatch clock;
    report.quality = {trainer_->log_likelihood_per_token(), mean_of(score(top_words()))};
    report.eval_seconds = clock.seconds();
  }
  return report;
}

bool TrainingSession::is_testing_convergence() const {
  const std::uint64_t second_phase = family_.sweeps_after_convergence;
  return convergence_ && !has_converged() &&
         (second_phase == 0 || sweeps_done_ + second_phase < family_.default_sweeps);
}

Ending TrainingSession::ending() const {
  if (!stops_at_convergence_) return Ending::all_sweeps;
  if (has_converged()) return Ending::converged;
  return family_.sweeps_after_convergence > 0 ? Ending::all_sweeps : Ending::unconverged;
}

std::uint64_t TrainingSession::expected_sweeps() const {
  if (!stops_at_convergence_) return settings_.sweeps;
  return std::min(settings_.sweeps, convergence_->expected_sweeps() + family_.sweeps_after_convergence);
}

TopicModel TrainingSession::model_head() const {
  return {.algorithm = settings_.algorithm,
          .text = corpus_.settings,
          .lexicon = corpus_.lexicon,
          .priors = trainer_->priors(),
          .counts = ModelCounts(setup_.priors.num_topics()),
          .mixture_prior = setup_.mixture_prior};
}

void TrainingSession::for_each_row(const RowVisitor& visit) const {
  if (update_) return update_->for_each_row(*trainer_, visit);
  trainer_->for_each_row(visit);
}

TopicModel TrainingSession::model() const {
  TopicModel model = model_head();
  if (update_) return update_->finish(std::move(model), *trainer_);
  for_each_row([&](WordId, std::span<const TopicCount> row) { model.counts.add_word(row); });
  return model;
}

Lineage TrainingSession::lineage() const {
  if (update_) return update_->lineage();
  return {
      fingerprint_of(corpus_.lexicon.words, [&](const RowVisitor& visit) { for_each_row(visit); }), 0, {}};
}

WordLists TrainingSession::top_words() const {
  const Vocabulary& words = corpus_.lexicon.words;
  const ShownCounts shown(settings_.algorithm, std::bind_front(&TrainingSession::for_each_row, this),
                          setup_.priors.num_topics(), &workers_);
  return spelt_out(find_top_words(shown.rows(), words, setup_.priors.num_topics(), default_words), words);
}

}  // namespace adlda
