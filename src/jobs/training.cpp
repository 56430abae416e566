#include "jobs/training.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "corpus/held_out.h"
#include "jobs/mix_file.h"
#include "jobs/new_text.h"
#include "model/shared_model.h"
#include "run/checkpoint.h"
#include "run/memory_check.h"
#include "run/metrics.h"
#include "tagger/tagger.h"
#include "train/seeds.h"
#include "train/trainable.h"

namespace adlda {
namespace {

constexpr double notable_share_of_copies = 0.05;

/// Without held-out text, topics are scored on about this many training documents.
constexpr std::uint64_t scoring_sample = 100'000;

void describe_words_and_copies(const Corpus& corpus, Messages& messages) {
  const std::size_t learned = corpus.settings.tokenizer.learned_words.size();
  if (learned > 0) messages.note(counted(learned, "learned word") + " kept whole");
  const double share =
      static_cast<double>(corpus.totals.copies) / static_cast<double>(corpus.totals.documents);
  const std::string copies =
      fmt::format("{} of the documents ({:.0f}%) copy an earlier one, wholly or nearly",
                  with_commas(corpus.totals.copies), 100 * share);
  if (corpus.settings.distinct) {
    messages.note(copies + ", and are left out");
  } else if (share > notable_share_of_copies && corpus.settings.tokenizer.kind != TokenizerKind::weibo) {
    messages.warn(copies +
                  fmt::format("; reposts and spam take topics of their own, unless {} counts them once",
                              opt::distinct));
  }
}

class TrainingJob {
 public:
  TrainingJob(const Input& input, TrainingExtras extras, const GivenLabels& labels, const Cluster& cluster,
              Workers workers, Messages& messages)
      : input_(input),
        extras_(std::move(extras)),
        labels_(labels),
        cluster_(cluster),
        workers_(workers),
        ranks_(workers.ranks),
        messages_(messages) {}

  /// All input is validated before training begins, and before any earlier result is replaced.
  TrainingResult run(TrainingObserver& progress) {
    if (has_folder()) open_folder();
    read_model_and_seeds();
    RunSettings requested;
    run_on_all_ranks(ranks_, [&] { requested = choose_settings(); });

    const Input text = training_text(requested);
    RecordStream records = read_new_text(text, inheritance(), workers_, messages_);
    if (requested.tagging && ranks_.is_root()) {
      labelling_.emplace(
          Labelling::Setup{*requested.tagging, requested.seeds, labels_, extras_.earlier, true});
      records.on_record = std::bind_front(&Labelling::offer, &*labelling_);
    }
    std::optional<ScoringText> test_text = read_test_text(text, records.settings());
    Corpus corpus = read_corpus(std::move(records), requested);
    const bool has_labels = resolve_labels();
    const RunSettings settings = completed(requested, corpus.totals, has_labels);

    check_trainable(corpus, corpus_name(), family_of(settings.algorithm), ranks_);
    if (extras_.earlier != nullptr) annotations_ = Annotations::of(*extras_.earlier);
    run_on_all_ranks(ranks_, [&] {
      adopt_seeds(settings.seeds, corpus.settings.tokenizer, corpus.lexicon.words, annotations_.curation,
                  messages_);
    });
    SessionOptions options = session_options(corpus, std::move(test_text));
    TrainingSession session(std::move(corpus), settings, extras_, std::move(options), workers_, messages_);
    if (!ranks_.is_root() && earlier_) earlier_.emplace();  // Only rank 0 compares with it.
    describe_text(session);
    check_can_start(session);

    train(session, progress);
    if (any_rank(ranks_, labelling_.has_value())) learn_categories(session);
    if (has_folder()) write_results(session);
    return result_of(session);
  }

 private:
  bool has_folder() const { return input_.has(opt::run_folder); }
  const RunFolder* folder_on_root() const { return folder_ ? &*folder_ : nullptr; }
  bool evaluates() const { return has_folder() || input_.has(opt::eval_every); }
  std::string corpus_name() const { return fmt::to_string(fmt::join(input_.paths, ", ")); }

  void open_folder() {
    run_on_root(ranks_, [&] {
      folder_.emplace(input_[opt::run_folder], input_[opt::resume], input_[opt::take_over], *input_.guard,
                      messages_);
      input_.guard->reserve(folder_->model_path());
      input_.guard->reserve(folder_->path() / metrics_file_name);
      reserve_mix_file(input_[opt::doc_topics], *input_.guard, messages_);
    });
    checkpoints_.emplace(folder_on_root(), input_[opt::checkpoint_every], ranks_, messages_);
    if (input_[opt::resume]) stored_ = checkpoints_->find_newest();
  }

  void read_model_and_seeds() {
    if (input_.has(opt::from))
      extras_.earlier = &earlier_.emplace(load_model(input_[opt::from], *input_.guard, ranks_));
    if (input_.has(opt::seeds))
      extras_.seeds = read_seeds(input_[opt::seeds], input_[opt::list_encoding], *input_.guard, ranks_);
  }

  RunSettings choose_settings() const {
    RunSettings settings = resolve_settings(input_, extras_, stored_ ? &stored_->settings : nullptr,
                                            cluster_.resources(), messages_);
    if (stored_ && stored_->sweeps_done > settings.sweeps) {
      throw InputError(fmt::format("{} is {}, but the run has already done {}", opt::sweeps, settings.sweeps,
                                   stored_->sweeps_done),
                       "give the number of sweeps in all, or leave it out");
    }
    if (!has_folder()) return settings;
    const std::string layout = fmt::format("{}, {}, {}", cluster_.describe(),
                                           counted(settings.shards, "shard"), name_of(settings.simd));
    if (ranks_.size() > 1) {
      messages_.note(layout);
    } else {
      messages_.detail(layout);
    }
    for (const std::string& warning : cluster_.crowding()) messages_.warn(warning);
    if (settings.shards < cluster_.total_threads()) {
      messages_.warn(fmt::format("only {} of the {} threads have a shard to sample; {} {} would use all",
                                 settings.shards, cluster_.total_threads(), opt::shards,
                                 cluster_.total_threads()));
    }
    return settings;
  }

  /// How the corpus is read: with the seeds kept whole, and as the checkpoint's run read it.
  Input training_text(const RunSettings& settings) const {
    Input text = input_;
    text.is_resumed = stored_.has_value();
    text.reads_late_marks = settings.tagging && settings.tagging->reads_late_marks;
    std::ranges::copy(seed_words(settings.seeds), std::back_inserter(text.whole_words));
    if (settings.tagging && !settings.tagging->label_column.empty())
      text.set(opt::label_column, settings.tagging->label_column);
    return text;
  }

  Inheritance inheritance() const {
    const TopicModel* const earlier = extras_.earlier;
    return {.settings = earlier != nullptr ? &earlier->text : nullptr,
            .may_grow = earlier != nullptr,
            .resumed = stored_ ? std::optional(stored_->sections) : std::nullopt};
  }

  std::optional<ScoringText> read_test_text(const Input& text, const TextSettings& settings) const {
    if (!text.has(opt::test)) return std::nullopt;
    return ScoringText(load_held_out(held_out(text, text[opt::test]), settings, workers_, messages_),
                       workers_);
  }

  Corpus read_corpus(RecordStream records, const RunSettings& settings) const {
    return load_corpus(records,
                       {.num_shards = settings.shards,
                        .storage = family_of(settings.algorithm).storage,
                        .keep_names = input_.has(opt::doc_topics),
                        .count_copies = evaluates() && !stored_,
                        .earlier = extras_.earlier != nullptr ? &extras_.earlier->lexicon : nullptr},
                       workers_);
  }

  /// Drops the labelling step if it has nothing to learn. Returns whether the records have a place for
  /// labels.
  bool resolve_labels() {
    bool has_cells = false;
    run_on_root(ranks_, [&] {
      if (!labelling_) return;
      has_cells = labelling_->has_cells();
      if (!labelling_->resolve(stored_.has_value(), messages_)) labelling_.reset();
    });
    return any_rank(ranks_, has_cells);
  }

  /// The settings with the two that only the corpus can decide: whether it has labels, and how many topics
  /// suit it if nothing else says.
  RunSettings completed(RunSettings settings, const CorpusTotals& corpus, bool has_labels) const {
    if (!has_labels && settings.seeds.topics.empty()) settings.tagging.reset();
    if (settings.topics > 0) return settings;
    // Beside seeded topics, the others take what fits no category.
    const bool is_all_seeded = !settings.seeds.topics.empty() && corpus.documents < min_unlabelled;
    settings.topics = settings.seeds.topics.size() + (is_all_seeded ? 0 : topics_for(corpus.tokens));
    messages_.note(fmt::format("{} suit a corpus of this size; {} chooses another number",
                               counted(settings.topics, "topic"), opt::topics));
    return settings;
  }

  SessionOptions session_options(const Corpus& corpus, std::optional<ScoringText> test_text) const {
    SessionOptions options{.corpus_name = corpus_name(),
                           .merge = input_[opt::merge],
                           .scoring_text = std::move(test_text),
                           .constraints = TopicConstraints::of(annotations_.curation)};
    if (evaluates()) options.eval_every = input_[opt::eval_every];
    if (evaluates() && !options.scoring_text) options.scoring_text.emplace(corpus, workers_, scoring_sample);
    return options;
  }

  void describe_text(const TrainingSession& session) const {
    const CorpusSummary size = CorpusSummary::of(session.corpus());
    messages_.note(fmt::format("{} ({} empty), {}, {}", counted(size.documents, "document"),
                               with_commas(session.corpus().totals.empty_documents),
                               counted(size.tokens, "token"), counted(size.words, "word")));
    describe_words_and_copies(session.corpus(), messages_);
    if (!evaluates()) return;
    const std::uint64_t scored = session.scoring_text().num_documents();
    const bool is_sample =
        !input_.has(opt::test) &&
        scored + (session.corpus().settings.distinct ? session.corpus().totals.copies : 0) < size.documents;
    messages_.note(fmt::format("PMI is over {} {} of the {} text", is_sample ? "a sample of" : "all",
                               counted(scored, "document"), !input_.has(opt::test) ? "training" : "test"));
  }

  void check_can_start(const TrainingSession& session) const {
    if (stored_)
      run_on_all_ranks(ranks_,
                       [&] { check_same_corpus(stored_->corpus, CorpusSummary::of(session.corpus())); });
    // The trainer is still there while the categories are learned.
    const std::uint64_t for_labels = labelling_ ? labelling_->memory_needed(workers_.threads.size()) : 0;
    if (!input_[opt::no_memory_check])
      check_memory(MemoryNeed::of_training(session.memory_needed() + for_labels), ranks_, messages_);
    // This fails now, and not after training, if the folder holds another run's model.
    if (stored_) with_edits_in_folder(annotations_, folder_on_root(), session, ranks_);
  }

  void train(TrainingSession& session, TrainingObserver& progress) {
    if (!has_folder()) return session.run({&progress});
    if (stored_) checkpoints_->restore(*stored_, session);
    Metrics metrics(folder_on_root(), ranks_);
    session.run({&metrics, &progress, &*checkpoints_});
  }

  void learn_categories(const TrainingSession& session) {
    run_on_root(ranks_, [&] {
      annotations_.tagger = labelling_->fit(annotations_.added_to(session.model()), annotations_.curation,
                                            session.settings().simd, workers_, messages_);
      if (annotations_.tagger)
        annotations_.hidden_categories =
            still_hidden(annotations_.hidden_categories, *annotations_.tagger, messages_);
    });
    stop_if_requested(workers_, "while learning the categories");
  }

  void write_results(TrainingSession& session) {
    if (std::optional<Annotations> kept =
            with_edits_in_folder(annotations_, folder_on_root(), session, ranks_)) {
      if (folder_) messages_.note("the edits of " + folder_->model_path().string() + " are kept");
      annotations_ = std::move(*kept);
    }
    run_on_root(ranks_, [&] {
      folder_->check_owner();
      AtomicFile file(folder_->model_path(), *input_.guard, model_magic);
      if (session.settings().update || annotations_.is_edited) {
        write_model(annotations_.added_to(session.model()), writer_of(file));
      } else {  // The trainer's counts are the model's, so they need no copy.
        ModelWriter writer(writer_of(file), annotations_.added_to(session.model_head()));
        session.for_each_row([&](WordId, std::span<const TopicCount> row) { writer.add_word(row); });
        writer.finish();
      }
      folder_->commit(file);
    });
    if (input_.has(opt::doc_topics))
      write_training_mixes(input_[opt::doc_topics], session, annotations_, *input_.guard, workers_);
  }

  TrainingResult result_of(const TrainingSession& session) const {
    TrainingResult result{session.top_words(), {}, {}, annotations_.curation, session.sweeps_done(),
                          session.ending()};
    if (earlier_)
      run_on_root(ranks_,
                  [&] { result.changes = topic_changes(*earlier_, annotations_.added_to(session.model())); });
    if (evaluates()) result.scores = session.score(result.topics);
    if (labelling_) result.categories = annotations_.tagger->categories;
    if (!has_folder()) result.model = annotations_.added_to(session.model());
    return result;
  }

  const Input& input_;
  TrainingExtras extras_;
  const GivenLabels& labels_;
  const Cluster& cluster_;
  Workers workers_;
  Communicator& ranks_;
  Messages& messages_;
  std::optional<RunFolder> folder_;  // Rank 0's.
  std::optional<Checkpoints> checkpoints_;
  std::optional<CheckpointHeader> stored_;
  std::optional<TopicModel> earlier_;
  Annotations annotations_;
  std::optional<Labelling> labelling_;  // Rank 0's, unless the run has no categories to learn.
};

}  // namespace

TrainingResult run_training(const Input& input, TrainingExtras extras, const Cluster& cluster,
                            Workers workers, TrainingObserver& progress, Messages& messages,
                            const GivenLabels& labels) {
  return TrainingJob(input, std::move(extras), labels, cluster, workers, messages).run(progress);
}

}  // namespace adlda
