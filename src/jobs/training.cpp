#include "jobs/training.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "corpus/held_out.h"
#include "io/file_guard.h"
#include "jobs/mix_file.h"
#include "jobs/training_mixes.h"
#include "model/model_file.h"
#include "run/checkpoint.h"
#include "run/memory_check.h"
#include "run/metrics.h"
#include "train/seeds.h"
#include "train/seeds_file.h"

namespace adlda {
namespace {

constexpr double notable_share_of_copies = 0.05;

class TrainingJob {
 public:
  TrainingJob(const TrainOptions& options, const Cluster& cluster, Workers workers, Messages& messages)
      : options_(options), cluster_(cluster), workers_(workers), ranks_(workers.ranks), messages_(messages) {}

  /// All that can be wrong with the input shows before the long work, and before any result is touched.
  TrainingResult run(TrainingObserver& progress) {
    run_on_root(ranks_, [&] {
      folder_.emplace(options_.out, options_.resume, options_.take_over, messages_);
      FileGuard::reserve(folder_->model_path());
      FileGuard::reserve(folder_->path() / metrics_file_name);
      reserve_mix_file(options_.document_topics_file, messages_);
    });
    const RunFolder* const folder = folder_ ? &*folder_ : nullptr;
    Checkpoints checkpoints(folder, options_.checkpoint_every, ranks_, messages_);
    if (options_.resume) stored_ = checkpoints.find_newest();

    TrainingSession session = open_session();
    if (!ranks_.is_root() && earlier_) earlier_.emplace();  // Only rank 0 compares with it.
    describe_text(session);
    if (stored_)
      run_on_all_ranks(ranks_,
                       [&] { check_same_corpus(stored_->corpus, CorpusSummary::of(session.corpus())); });
    if (!options_.skip_memory_check) check_memory(session.memory_needed(), ranks_, messages_);
    if (stored_) edits_in_folder(session);  // A model that is not this run's shows before the long work.
    if (stored_) checkpoints.restore(*stored_, session);

    Metrics metrics(folder, ranks_);
    session.run({&metrics, &progress, &checkpoints});
    if (std::optional<Curation> edits = edits_in_folder(session)) {
      messages_.note(folder_ ? "the edits of " + folder_->model_path().string() + " are kept" : "");
      session.keep_edits(std::move(*edits));
    }
    write_results(session);
    TrainingResult result{session.top_words(), {}, {}, session.curation(), session.sweeps_done(),
                          session.ending()};
    if (earlier_) run_on_root(ranks_, [&] { result.changes = topic_changes(*earlier_, session.model()); });
    result.scores = session.score(result.topics);
    return result;
  }

 private:
  TrainingSession open_session() {
    if (!options_.earlier_model.empty()) earlier_ = load_model(options_.earlier_model, ranks_);
    const TopicModel* const earlier = earlier_ ? &*earlier_ : nullptr;
    const ModelOptions model = model_options_of(options_, ranks_);
    RunSettings settings;
    run_on_all_ranks(ranks_, [&] { settings = settings_for(model, earlier); });

    TextOptions text = text_options_of(options_, settings, earlier);
    if (stored_) text.resumed = stored_->sections;
    RecordStream records(options_.read, text, earlier != nullptr ? &earlier->text : nullptr, workers_,
                         messages_);
    SessionOptions session{.corpus_name = fmt::to_string(fmt::join(options_.read.paths, ", ")),
                           .merge = options_.merge,
                           .eval_every = options_.eval_every.value_or(default_eval_every),
                           .keep_names = !options_.document_topics_file.empty(),
                           .count_copies = !stored_};
    if (!options_.test_file.empty()) {
      session.held_out.emplace(load_held_out(held_out(options_.read, options_.test_file), {},
                                             &records.settings(), workers_, messages_),
                               workers_);
    }
    return {records, settings, earlier, std::move(session), workers_, messages_};
  }

  RunSettings settings_for(const ModelOptions& model, const TopicModel* earlier) const {
    RunSettings settings = resolve_settings(model, stored_ ? &stored_->settings : nullptr, earlier,
                                            cluster_.resources(), messages_);
    if (stored_ && stored_->sweeps_done > settings.sweeps) {
      throw InputError(fmt::format("--sweeps is {}, but the run has already done {}", settings.sweeps,
                                   stored_->sweeps_done),
                       "give the number of sweeps in all, or leave it out");
    }
    messages_.note(fmt::format("{}, {}, {}", cluster_.describe(), counted(settings.shards, "shard"),
                               name_of(settings.simd)));
    for (const std::string& warning : cluster_.crowding()) messages_.warn(warning);
    if (settings.shards < cluster_.total_threads()) {
      messages_.warn(
          fmt::format("only {} of the {} threads have a shard to sample; --shards {} would use all",
                      settings.shards, cluster_.total_threads(), cluster_.total_threads()));
    }
    return settings;
  }

  void describe_text(const TrainingSession& session) const {
    const CorpusSummary size = CorpusSummary::of(session.corpus());
    messages_.note(fmt::format("{} ({} empty), {}, {}", counted(size.documents, "document"),
                               with_commas(session.corpus().totals.empty_documents),
                               counted(size.tokens, "token"), counted(size.words, "word")));
    describe_words_and_copies(session.corpus(), messages_);
    const std::uint64_t scored = session.scoring_text().num_documents();
    const bool is_sample =
        options_.test_file.empty() &&
        scored + (session.corpus().settings.distinct ? session.corpus().totals.copies : 0) < size.documents;
    messages_.note(fmt::format("PMI is over {} {} of the {} text", is_sample ? "a sample of" : "all",
                               counted(scored, "document"),
                               options_.test_file.empty() ? "training" : "test"));
  }

  /// The names, merges and hidden topics of the model that this run is about to replace, if it was edited.
  std::optional<Curation> edits_in_folder(const TrainingSession& session) const {
    Bytes message;
    run_on_root(ranks_, [&] {
      const std::filesystem::path path = folder_->model_path();
      if (!std::filesystem::exists(path)) return;
      TopicModel held;
      FileGuard::release(path);
      try {
        held = load_model(path);
      } catch (const DamagedFile&) {
        return FileGuard::release(path);
      }
      FileGuard::release(path);
      const RunSettings& settings = session.settings();
      const std::size_t most_topics = settings.topics + (settings.update ? settings.update->new_topics : 0);
      if (held.algorithm != settings.algorithm || held.num_topics() < settings.topics ||
          held.num_topics() > most_topics ||
          held.lexicon.num_documents != session.corpus().lexicon.num_documents)
        throw InputError(path.string() + " is not this run's model, and would be replaced",
                         "move it elsewhere");
      if (held.curation == session.curation()) return;
      put_varint(message, held.num_topics());
      held.curation.write(message);
    });
    ranks_.broadcast(message);
    if (message.empty()) return std::nullopt;
    ByteReader in(message);
    const std::size_t num_topics = in.varint();
    return Curation::read(in.rest(), num_topics);
  }

  void write_results(TrainingSession& session) const {
    run_on_root(ranks_, [&] {
      folder_->check_owner();
      std::optional<ModelWriter> writer;
      session.visit_model([&](const TopicModel& head) { writer.emplace(folder_->model_path(), head); },
                          [&](WordId, std::span<const TopicCount> row) { writer->add_word(row); });
      folder_->commit(writer->finish());
    });
    if (!options_.document_topics_file.empty())
      write_training_mixes(options_.document_topics_file, session, workers_);
  }

  const TrainOptions& options_;
  const Cluster& cluster_;
  Workers workers_;
  Communicator& ranks_;
  Messages& messages_;
  std::optional<RunFolder> folder_;  // Rank 0's.
  std::optional<CheckpointHeader> stored_;
  std::optional<TopicModel> earlier_;
};

}  // namespace

ModelOptions model_options_of(const TrainOptions& options, Communicator& ranks) {
  ModelOptions model = options.model;
  if (!options.seeds_file.empty())
    model.seeds = read_seeds(options.seeds_file, options.text.list_encoding, ranks);
  return model;
}

TextOptions text_options_of(const TrainOptions& options, const RunSettings& settings,
                            const TopicModel* earlier) {
  TextOptions text = options.text;
  text.extends = earlier != nullptr;
  std::ranges::copy(seed_words(settings.seeds), std::back_inserter(text.whole_words));
  return text;
}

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
  } else if (share > notable_share_of_copies) {
    messages.warn(copies + "; reposts and spam take topics of their own, unless --distinct counts them once");
  }
}

TrainingResult run_training(const TrainOptions& options, const Cluster& cluster, Workers workers,
                            TrainingObserver& progress, Messages& messages) {
  return TrainingJob(options, cluster, workers, messages).run(progress);
}

}  // namespace adlda
