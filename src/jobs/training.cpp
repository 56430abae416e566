#include "jobs/training.h"

#include <fmt/core.h>
#include <malloc.h>

#include "base/stopwatch.h"
#include "base/strings.h"
#include "corpus/held_out.h"
#include "jobs/mix_file.h"
#include "model/model_file.h"
#include "run/checkpoint.h"
#include "train/algorithms.h"

namespace adlda {
namespace {

/// Without --test, topics are scored on about this many training documents.
constexpr std::uint64_t reference_sample = 100'000;
/// Without --checkpoint-every: this often, or so much less often that saving takes a fiftieth of the time.
constexpr double checkpoint_seconds = 60;

class TrainingRun {
 public:
  TrainingRun(const TrainOptions& options, const Cluster& cluster, Workers workers,
              TrainingObserver& observer)
      : options_(options), cluster_(cluster), workers_(workers), ranks_(workers.ranks), observer_(observer) {}

  /// All that can go wrong with the input does so here, before the long work and before any result is
  /// touched.
  void prepare() {
    on_root(ranks_, [&] {
      folder_.emplace(options_.out, options_.resume, options_.take_over);
      if (!options_.document_topics_file.empty()) AtomicFile::check_writable(options_.document_topics_file);
    });
    checkpoints_.emplace(folder_ ? &*folder_ : nullptr, ranks_);
    const std::optional<CheckpointHeader> stored =
        options_.resume ? checkpoints_->find_newest(observer_) : std::nullopt;
    std::optional<TopicModel> earlier;
    if (!options_.earlier_model.empty()) earlier = load_model(options_.earlier_model, ranks_);
    const TopicModel* const from = earlier ? &*earlier : nullptr;
    together(ranks_, [&] { settle_options(stored, from); });

    read_text(from);
    state_.corpus = CorpusSummary::of(*corpus_);
    if (stored) together(ranks_, [&] { check_same_corpus(stored->corpus, state_.corpus); });
    check_memory(training_memory(state_.settings, *corpus_, workers_.threads.size()), cluster_, ranks_,
                 observer_);

    TrainerSetup setup = starting_setup(state_.settings, from);
    if (earlier) setup.earlier = &renumber_counts(*earlier);
    if (stored) setup.priors = stored->priors;
    trainer_ = make_trainer(state_.settings, std::move(setup), *corpus_, options_.merge, workers_, observer_);
    if (stored) checkpoints_->restore(*trainer_);
    on_root(ranks_, [&] { metrics_.emplace(*folder_, state_.sweeps_done); });
    observer_.on_start(state_.settings, state_.corpus, state_.sweeps_done);
  }

  TrainingResult train(const std::atomic<bool>& stop) {
    while (state_.sweeps_done < state_.settings.sweeps) {
      SweepReport report = sweep();
      const bool last = state_.sweeps_done == state_.settings.sweeps;
      if (last || state_.sweeps_done % options_.eval_every.value_or(10) == 0) evaluate(report);
      on_root(ranks_, [&] { metrics_->append(report); });
      observer_.on_sweep(report);

      std::array<std::int64_t, 2> votes{stop ? 1 : 0, checkpoint_due() ? 1 : 0};
      ranks_.allreduce_sum(votes);
      if (last || votes[0] + votes[1] > 0) save_checkpoint();
      if (!last && votes[0] > 0) return {true, state_.sweeps_done, {}, {}};
    }
    write_results();
    WordLists topics = top_words();
    std::vector<Coherence> scores = score_topics(topics, *reference_);
    return {false, state_.sweeps_done, std::move(topics), std::move(scores)};
  }

 private:
  void settle_options(const std::optional<CheckpointHeader>& stored, const TopicModel* earlier) {
    state_.settings =
        resolve_settings(options_.model, stored ? &stored->settings : nullptr, earlier, cluster_, observer_);
    state_.sweeps_done = stored ? stored->sweeps_done : 0;
    if (state_.sweeps_done > state_.settings.sweeps) {
      throw InputError(fmt::format("--sweeps is {}, but the run has already done {}", state_.settings.sweeps,
                                   state_.sweeps_done),
                       "give the number of sweeps in all, or leave it out");
    }
    observer_.note(fmt::format("{}, {}, {}", cluster_.describe(), counted(state_.settings.shards, "shard"),
                               name_of(state_.settings.simd)));
    for (const std::string& warning : cluster_.crowding()) observer_.warn(warning);
    if (state_.settings.shards < cluster_.total_threads()) {
      observer_.warn(
          fmt::format("only {} of the {} threads have a shard to sample; --shards {} would use all",
                      state_.settings.shards, cluster_.total_threads(), cluster_.total_threads()));
    }
  }

  void read_text(const TopicModel* earlier) {
    RecordStream records(options_.read, options_.text, earlier != nullptr ? &earlier->text : nullptr, ranks_,
                         observer_);
    if (!options_.test_file.empty()) {
      reference_.emplace(load_held_out(held_out(options_.read, options_.test_file), {}, &records.settings(),
                                       workers_, observer_),
                         workers_);
    }
    LoadOptions load;
    load.num_shards = state_.settings.shards;
    load.storage = state_.settings.algorithm == Algorithm::online_vb ? Storage::disk : Storage::memory;
    load.keep_names = !options_.document_topics_file.empty();
    load.earlier = earlier != nullptr ? &earlier->lexicon : nullptr;
    corpus_ = load_corpus(records, load, workers_);
    together(ranks_, [&] { check_trainable(*corpus_, options_.read); });
    if (!reference_) reference_.emplace(*corpus_, workers_, reference_sample);

    const CorpusSummary size = CorpusSummary::of(*corpus_);
    observer_.note(fmt::format("{} ({} empty), {}, {}", counted(size.documents, "document"),
                               with_commas(corpus_->totals.empty_documents), counted(size.tokens, "token"),
                               counted(size.words, "word")));
    const bool is_sample = options_.test_file.empty() && reference_->num_documents() < size.documents;
    observer_.note(fmt::format("PMI is over {} {} of the {} text", is_sample ? "a sample of" : "all",
                               counted(reference_->num_documents(), "document"),
                               options_.test_file.empty() ? "training" : "test"));
    ::malloc_trim(0);  // What reading has freed would otherwise count towards the peak.
  }

  const ModelCounts& renumber_counts(const TopicModel& earlier) {
    earlier_counts_ = ModelCounts(earlier.num_topics());
    for (std::size_t word = 0; word < corpus_->lexicon.size(); ++word) {
      const auto id = earlier.lexicon.words.find(corpus_->lexicon.words[word_at(word)]);
      earlier_counts_.add_word(id ? earlier.counts.of_word(*id) : std::span<const TopicCount>());
    }
    return earlier_counts_;
  }

  SweepReport sweep() {
    const std::uint64_t sent_before = ranks_.bytes_sent();
    const SweepCost cost = trainer_->sweep(++state_.sweeps_done);
    const std::uint64_t busiest =
        std::ranges::max(all_gather_values(ranks_, ranks_.bytes_sent() - sent_before));
    if (!trainer_->reads_documents()) corpus_->shards.clear();
    return {state_.sweeps_done, cost, busiest, {}, 0};
  }

  WordLists top_words() const {
    const Vocabulary& words = corpus_->lexicon.words;
    const auto rows = [&](const RowVisitor& visit) { trainer_->for_each_row(visit); };
    return spelt_out(find_top_words(rows, words, state_.settings.topics, default_scored_words), words);
  }

  void evaluate(SweepReport& report) {
    const Stopwatch clock;
    report.quality = {trainer_->log_likelihood_per_token(), mean_of(score_topics(top_words(), *reference_))};
    report.eval_seconds = clock.seconds();
  }

  bool checkpoint_due() const {
    if (options_.checkpoint_every) return state_.sweeps_done % *options_.checkpoint_every == 0;
    return ranks_.is_root() &&
           since_checkpoint_.seconds() > std::max(checkpoint_seconds, 50 * last_save_seconds_);
  }

  void save_checkpoint() {
    since_checkpoint_.lap();
    on_root(ranks_, [&] { metrics_->sync(); });
    state_.priors = trainer_->priors();
    const std::filesystem::path file = checkpoints_->save(state_, *trainer_);
    last_save_seconds_ = since_checkpoint_.lap();
    observer_.on_checkpoint(file, last_save_seconds_);
  }

  void write_results() {
    on_root(ranks_, [&] {
      folder_->check_owner();
      ModelWriter writer(folder_->model_path(), model_head(state_.settings, *corpus_, *trainer_));
      trainer_->for_each_row([&](WordId, std::span<const TopicCount> row) { writer.add_word(row); });
      folder_->commit(writer.finish());
    });
    if (!options_.document_topics_file.empty()) {
      write_training_mixes(options_.document_topics_file, *corpus_, *trainer_, ranks_);
    }
  }

  const TrainOptions& options_;
  const Cluster& cluster_;
  Workers workers_;
  Communicator& ranks_;
  TrainingObserver& observer_;

  std::optional<RunFolder> folder_;  // This and the metrics are rank 0's.
  std::optional<MetricsFile> metrics_;
  std::optional<Checkpoints> checkpoints_;
  CheckpointHeader state_;
  std::optional<Corpus> corpus_;
  std::optional<ScoringText> reference_;
  ModelCounts earlier_counts_;
  std::unique_ptr<Trainer> trainer_;
  Stopwatch since_checkpoint_;
  double last_save_seconds_ = 0;
};

}  // namespace

TrainingResult run_training(const TrainOptions& options, const Cluster& cluster, Workers workers,
                            TrainingObserver& observer, const std::atomic<bool>& stop) {
  TrainingRun run(options, cluster, workers, observer);
  run.prepare();
  return run.train(stop);
}

}  // namespace adlda
