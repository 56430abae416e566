#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>

#include "base/signals.h"
#include "cli/program.h"
#include "compat/plda_corpus.h"
#include "compat/programs.h"
#include "evaluate/perplexity.h"
#include "model/exchange/exchange.h"
#include "run/cluster.h"
#include "run/memory_check.h"
#include "train/session.h"
#include "train/trainable.h"

namespace adlda {
namespace {

/// Trains, prints and averages as PLDA and ompi-lda do. Sweep 1 corresponds to their random initialization,
/// so their iteration i is sweep i + 2.
class PldaTraining final : public TrainingObserver {
 public:
  PldaTraining(PldaProgram program, const PldaFlags& flags, Communicator& ranks, Console& console)
      : averages_(program == PldaProgram::lda),
        one_line_(flags.is_ompi() && averages_),
        flags_(flags),
        ranks_(ranks),
        console_(console),
        sums_(flags[plda::num_topics]) {}

  void run() {
    FileGuard guard;
    guard.writes_standard_output();
    std::optional<AtomicFile> file;
    std::unique_ptr<RecordReader> reader;
    run_on_root(ranks_, [&] {
      file.emplace(flags_[plda::model_file], guard);
      reader = std::make_unique<PldaCorpusReader>(flags_[plda::training_data_file], &seen_, guard, console_);
    });
    const Cluster cluster(ranks_, flags_[plda::threads]);
    ThreadPool threads(flags_[plda::threads]);
    const Workers workers{ranks_, threads};
    const RunSettings settings =
        resolve_settings(model_options(), {}, nullptr, cluster.resources(), console_);
    RecordStream records(Source::of(std::move(reader)), workers);
    Corpus corpus = load_corpus(records, {.num_shards = settings.shards}, workers);
    check_trainable(corpus, flags_[plda::training_data_file], family_of(settings.algorithm), ranks_);
    TrainingSession session(
        std::move(corpus), settings, {},
        {.corpus_name = flags_[plda::training_data_file], .keep_documents = flags_.prints_likelihood()},
        workers, console_);
    Messages silence;
    if (!is_true(flags_[plda::no_memory_check]))
      check_memory(MemoryNeed::of_training(session.memory_needed()), ranks_, silence);
    if (one_line_) console_.summary(fmt::format("Use {} threads.\n", threads.size()));
    if (!averages_) console_.summary("Training data loaded\n");
    session.run({this});
    run_on_root(ranks_, [&] { write_model(session.corpus().lexicon.words, *file); });
  }

  void on_sweep(TrainingSession& session, const SweepReport& report) override {
    if (ranks_.is_root() && (averages_ ? report.sweep >= flags_[plda::burn_in] + 2 : report.is_last))
      add_counts(session);
    if (report.is_last) return;
    std::string likelihood;
    if (flags_.prints_likelihood())
      likelihood =
          (one_line_ ? "log-likelihood: " : "\nLoglikelihood: ") + six_digits(log_likelihood(session));
    console_.summary(fmt::format("Iteration {} ...{}\n", report.sweep - 1, likelihood));
  }

 private:
  Options model_options() const {
    Options options;
    options.set(opt::topics, flags_[plda::num_topics]);
    options.set(opt::sweeps, flags_.iterations + 1);
    options.set(opt::alpha, flags_[plda::alpha]);
    options.set(opt::beta, flags_[plda::beta]);
    options.set(opt::seed, flags_[plda::seed]);
    return options;
  }

  /// As PLDA defines it: the sum over tokens of ln p(word | the document's topic mix).
  double log_likelihood(TrainingSession& session) {
    const TopicModel model = session.model();
    WordLikelihood likelihood(model);
    double sum = 0;
    std::vector<double> counts(flags_[plda::num_topics]);
    for (std::size_t local = 0; local < session.corpus().shards.size(); ++local) {
      const NextDocument next = session.trainer().document_topics(local);
      session.corpus().shards[local].for_each([&](std::size_t, const std::vector<Term>& terms) {
        std::ranges::fill(counts, 0);
        next(counts);
        sum += likelihood.log_probability(ExpectedCounts::from_dense(counts), terms);
      });
    }
    const std::vector<double> by_rank = all_gather_values(ranks_, sum);
    return std::accumulate(by_rank.begin(), by_rank.end(), 0.0);
  }

  void add_counts(const TrainingSession& session) {
    ModelCounts next(flags_[plda::num_topics]);
    std::vector<TopicCount> row;
    session.for_each_row([&](WordId word, std::span<const TopicCount> counts) {
      row.assign(counts.begin(), counts.end());
      row.insert(row.end(), sums_.of_word(word).begin(), sums_.of_word(word).end());
      collect_row(row);
      next.add_word(row);
    });
    sums_ = std::move(next);
  }

  void write_model(const Vocabulary& trained, AtomicFile& file) const {
    std::vector<std::string_view> words;
    for (std::size_t word = 0; word < seen_.size(); ++word) words.push_back(seen_[word_at(word)]);
    if (!averages_) std::ranges::sort(words);
    const auto num_summed = static_cast<double>(averages_ ? flags_.iterations - flags_[plda::burn_in] : 1);
    for (const std::string_view word : words) {
      std::vector<TopicCount> row;
      if (const auto id = trained.find(word))
        row.assign(sums_.of_word(*id).begin(), sums_.of_word(*id).end());
      for (TopicCount& cell : row) cell.count /= num_summed;
      file.write(plda_row(word, row, flags_[plda::num_topics], averages_ ? six_digits : exact_count));
    }
    file.commit();
  }

  bool averages_;
  bool one_line_;  // Only ompi-lda's `lda` prints an iteration and its likelihood on one line.
  const PldaFlags& flags_;
  Communicator& ranks_;
  Console& console_;
  Vocabulary seen_;
  ModelCounts sums_;
};

}  // namespace

int run_plda_trainer(PldaProgram program, const std::vector<std::string>& words) {
  clean_up_on_signals();
  std::signal(SIGPIPE, SIG_IGN);  // Standard output is only a log.
  const auto body = [&](Communicator& ranks, Console& console) {
    if (const auto help = plda_help(program, words)) {
      console.result(*help);
      return exit_done;
    }
    if (program == PldaProgram::mpi_lda) check_launcher(true, console);
    check_ranks_agree(ranks, {{"the command line", fmt::to_string(fmt::join(words, " "))}});
    PldaFlags flags;
    run_on_all_ranks(ranks, [&] { flags = parse_plda_flags(program, words, console); });
    PldaTraining(program, flags, ranks, console).run();
    return exit_done;
  };
  if (program == PldaProgram::lda) return run_program("lda", Launch::serial, body, plda_failure);
  return run_program("mpi_lda", Launch::with_ranks, body, plda_failure);
}

}  // namespace adlda
