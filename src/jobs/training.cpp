#include "jobs/training.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "corpus/held_out.h"
#include "jobs/mix_file.h"
#include "model/shared_model.h"
#include "run/checkpoint.h"
#include "run/memory_check.h"
#include "run/metrics.h"
#include "train/seeds.h"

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
  TrainingJob(Input input, TrainingExtras extras, const Cluster& cluster, Workers workers, Messages& messages)
      : input_(std::move(input)),
        extras_(std::move(extras)),
        cluster_(cluster),
        workers_(workers),
        ranks_(workers.ranks),
        messages_(messages) {}

  /// All input is validated before training begins, and before any earlier result is replaced.
  TrainingResult run(TrainingObserver& progress) {
    if (has_folder()) open_folder();
    read_model_and_seeds();
    RunSettings settings;
    run_on_all_ranks(ranks_, [&] { settings = choose_settings(); });
    SessionOptions options{fmt::to_string(fmt::join(input_.paths, ", ")), input_[opt::merge]};
    Corpus corpus = read_corpus(settings, options);
    check_categories(settings, *options.training_texts);
    if (settings.topics == 0) {
      // Beside seeded topics, the others take what fits no category.
      const bool is_all_seeded =
          !settings.seeds.topics.empty() && corpus.totals.documents < fewest_unlabelled;
      settings.topics = settings.seeds.topics.size() + (is_all_seeded ? 0 : topics_for(corpus.totals.tokens));
      messages_.note(fmt::format("{} suit a corpus of this size; {} chooses another number",
                                 counted(settings.topics, "topic"), opt::topics));
    }

    TrainingSession session(std::move(corpus), settings, extras_, std::move(options), workers_, messages_);
    if (!ranks_.is_root() && earlier_) earlier_.emplace();  // Only rank 0 compares with it.
    describe_text(session);
    if (stored_)
      run_on_all_ranks(ranks_,
                       [&] { check_same_corpus(stored_->corpus, CorpusSummary::of(session.corpus())); });
    if (!input_[opt::no_memory_check]) check_memory(session.memory_needed(), ranks_, messages_);

    has_folder() ? train_in_folder(session, progress) : session.run({&progress});
    return result_of(session);
  }

 private:
  bool has_folder() const { return input_.has(opt::run_folder); }
  bool evaluates() const { return has_folder() || input_.has(opt::eval_every); }

  void open_folder() {
    run_on_root(ranks_, [&] {
      folder_.emplace(input_[opt::run_folder], input_[opt::resume], input_[opt::take_over], *input_.guard,
                      messages_);
      input_.guard->reserve(folder_->model_path());
      input_.guard->reserve(folder_->path() / metrics_file_name);
      reserve_mix_file(input_[opt::doc_topics], *input_.guard, messages_);
    });
    checkpoints_.emplace(folder_ ? &*folder_ : nullptr, input_[opt::checkpoint_every], ranks_, messages_);
    if (input_[opt::resume]) stored_ = checkpoints_->find_newest();
  }

  void read_model_and_seeds() {
    if (input_.has(opt::from))
      extras_.earlier = &earlier_.emplace(load_model(input_[opt::from], *input_.guard, ranks_));
    if (input_.has(opt::seeds))
      extras_.seeds = read_seeds(input_[opt::seeds], input_[opt::list_encoding], *input_.guard, ranks_);
  }

  /// Also gives `session` the text to score the topics on.
  Corpus read_corpus(const RunSettings& settings, SessionOptions& session) {
    const TopicModel* const earlier = extras_.earlier;
    Inheritance inherited{earlier != nullptr ? &earlier->text : nullptr, earlier != nullptr};
    if (stored_) inherited.resumed = stored_->sections;
    input_.is_resumed = stored_.has_value();
    std::ranges::copy(seed_words(settings.seeds), std::back_inserter(input_.whole_words));
    if (settings.tagging && !settings.tagging->label_column.empty())
      input_.set(opt::label_column, settings.tagging->label_column);
    RecordStream records = RecordStream::open(input_, inherited, workers_, messages_);
    const bool has_seeds = !settings.seeds.topics.empty();
    session.training_texts.emplace(has_seeds || input_.has(opt::label_column), has_seeds, records.columns());
    if (settings.tagging)
      records.on_record = std::bind_front(&TrainingTexts::offer, &*session.training_texts);
    if (input_.has(opt::test))
      session.scoring_text.emplace(
          load_held_out(held_out(input_, input_[opt::test]), &records.settings(), workers_, messages_),
          workers_);
    Corpus corpus = load_corpus(records,
                                {.num_shards = settings.shards,
                                 .storage = family_of(settings.algorithm).storage,
                                 .keep_names = input_.has(opt::doc_topics),
                                 .count_copies = evaluates() && !stored_,
                                 .earlier = earlier != nullptr ? &earlier->lexicon : nullptr},
                                workers_);
    if (evaluates()) session.eval_every = input_[opt::eval_every];
    if (evaluates() && !session.scoring_text) session.scoring_text.emplace(corpus, workers_, scoring_sample);
    return corpus;
  }

  /// Leaves `settings.tagging` only if there is something to learn categories from.
  void check_categories(RunSettings& settings, const TrainingTexts& texts) const {
    std::vector<std::string> known;
    for (const auto& [topic, said] : settings.seeds.topics) known.push_back(said.name);
    if (extras_.earlier != nullptr && !extras_.earlier->tagger.empty()) {
      const Tagger earlier = Tagger::read(extras_.earlier->tagger);
      for (const Category& category : earlier.categories) known.push_back(category.name);
      if (settings.tagging) settings.tagging->is_exhaustive |= earlier.is_exhaustive;
    }
    run_on_root(ranks_, [&] {
      if (input_.has(opt::label_column) && !texts.has_labels() && known.empty())
        throw InputError(fmt::format("no row has a label in a column {}", excerpt(input_[opt::label_column])),
                         fmt::format("check {}; a prepared corpus holds no labels", opt::label_column));
      if (input_[opt::exhaustive] && !texts.has_labels() && known.empty())
        throw InputError(fmt::format("{} has no effect without categories", opt::exhaustive),
                         fmt::format("add {} or {}", opt::label_column, opt::seeds));
      texts.check_labels(known, messages_);
    });
    if (!any_rank(ranks_, texts.has_labels() || !settings.seeds.topics.empty())) settings.tagging.reset();
  }

  void train_in_folder(TrainingSession& session, TrainingObserver& progress) {
    if (stored_) {
      edits_in_folder(session);  // Fails before training if the folder holds another run's model.
      checkpoints_->restore(*stored_, session);
    }
    Metrics metrics(folder_ ? &*folder_ : nullptr, ranks_);
    session.run({&metrics, &progress, &*checkpoints_});
    if (std::optional<FolderEdits> edits = edits_in_folder(session)) {
      messages_.note(folder_ ? "the edits of " + folder_->model_path().string() + " are kept" : "");
      session.keep_edits(std::move(edits->curation), std::move(edits->hidden_categories));
    }
    write_results(session);
  }

  TrainingResult result_of(const TrainingSession& session) const {
    TrainingResult result{session.top_words(), {}, {}, session.curation(), session.sweeps_done(),
                          session.ending()};
    if (earlier_) run_on_root(ranks_, [&] { result.changes = topic_changes(*earlier_, session.model()); });
    if (evaluates()) result.scores = session.score(result.topics);
    result.categories = session.categories();
    if (!has_folder()) result.model = session.model();
    return result;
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
    messages_.note(fmt::format("{}, {}, {}", cluster_.describe(), counted(settings.shards, "shard"),
                               name_of(settings.simd)));
    for (const std::string& warning : cluster_.crowding()) messages_.warn(warning);
    if (settings.shards < cluster_.total_threads()) {
      messages_.warn(fmt::format("only {} of the {} threads have a shard to sample; {} {} would use all",
                                 settings.shards, cluster_.total_threads(), opt::shards,
                                 cluster_.total_threads()));
    }
    return settings;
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

  struct FolderEdits {
    Curation curation;
    Vocabulary hidden_categories;
  };

  /// Those of the model that this run is about to replace, if it was edited.
  std::optional<FolderEdits> edits_in_folder(const TrainingSession& session) const {
    Bytes message;
    run_on_root(ranks_, [&] {
      const std::filesystem::path path = folder_->model_path();
      if (!std::filesystem::exists(path)) return;
      TopicModel held;
      try {
        FileGuard apart;  // The job's own guard would refuse to read one of its outputs.
        held = load_model(path, apart);
      } catch (const DamagedFile&) {
        return;
      }
      const RunSettings& settings = session.settings();
      const std::size_t topic_limit = settings.topics + (settings.update ? settings.update->new_topics : 0);
      if (held.algorithm != settings.algorithm || held.num_topics() < settings.topics ||
          held.num_topics() > topic_limit ||
          held.lexicon.num_documents != session.corpus().lexicon.num_documents)
        throw InputError(path.string() + " is not this run's model, and would be replaced",
                         "move it elsewhere");
      if (held.curation == session.curation() && held.hidden_categories == session.hidden_categories())
        return;
      put_varint(message, held.num_topics());
      held.hidden_categories.write(message);
      held.curation.write(message);
    });
    ranks_.broadcast(message);
    if (message.empty()) return std::nullopt;
    ByteReader in(message);
    const std::size_t num_topics = in.varint();
    Vocabulary hidden_categories = Vocabulary::read(in);
    return FolderEdits{Curation::read(in.rest(), num_topics), std::move(hidden_categories)};
  }

  void write_results(TrainingSession& session) const {
    run_on_root(ranks_, [&] {
      folder_->check_owner();
      AtomicFile file(folder_->model_path(), *input_.guard, model_magic);
      std::optional<ModelWriter> writer;
      session.visit_model([&](const TopicModel& head) { writer.emplace(writer_of(file), head); },
                          [&](WordId, std::span<const TopicCount> row) { writer->add_word(row); });
      writer->finish();
      folder_->commit(file);
    });
    if (input_.has(opt::doc_topics))
      write_training_mixes(input_[opt::doc_topics], session, *input_.guard, workers_);
  }

  Input input_;
  TrainingExtras extras_;
  const Cluster& cluster_;
  Workers workers_;
  Communicator& ranks_;
  Messages& messages_;
  std::optional<RunFolder> folder_;  // Rank 0's.
  std::optional<Checkpoints> checkpoints_;
  std::optional<CheckpointHeader> stored_;
  std::optional<TopicModel> earlier_;
};

}  // namespace

TrainingResult run_training(Input input, TrainingExtras extras, const Cluster& cluster, Workers workers,
                            TrainingObserver& progress, Messages& messages) {
  return TrainingJob(std::move(input), std::move(extras), cluster, workers, messages).run(progress);
}

}  // namespace adlda
