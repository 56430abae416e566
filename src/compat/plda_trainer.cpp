#include <fmt/format.h>

#include <cmath>

#include "cli/program.h"
#include "compat/plda_corpus.h"
#include "compat/plda_programs.h"
#include "evaluate/perplexity.h"
#include "model/exchange/counts_text.h"
#include "model/exchange/plda_model.h"
#include "train/algorithms.h"

namespace adlda {
namespace {

class PldaTraining {
 public:
  PldaTraining(PldaProgram program, const PldaFlags& flags, Communicator& ranks, Console& console)
      : averages_(program == PldaProgram::lda),
        flags_(flags),
        ranks_(ranks),
        console_(console),
        cluster_(ranks, flags.threads),
        threads_(flags.threads) {}

  void run() {
    std::optional<AtomicFile> file;
    on_root(ranks_, [&] { file.emplace(flags_.model_file); });
    start();
    // ompi-lda's lda alone has a way of its own to print.
    const bool one_line = flags_.is_ompi && averages_;
    if (one_line) console_.result(fmt::format("Use {} threads.\n", threads_.size()));
    if (!averages_) console_.result("Training data loaded\n");

    ModelCounts sums(flags_.num_topics);
    for (std::uint64_t iteration = 0; iteration < flags_.iterations; ++iteration) {
      std::string likelihood;
      if (flags_.likelihood)
        likelihood = (one_line ? "log-likelihood: " : "\nLoglikelihood: ") + six_digits(log_likelihood());
      console_.result(fmt::format("Iteration {} ...{}\n", iteration, likelihood));
      trainer_->sweep(iteration + 2);
      if (ranks_.is_root() && (averages_ ? iteration >= flags_.burn_in : iteration + 1 == flags_.iterations))
        sums = plus_counts(sums);
    }
    on_root(ranks_, [&] { write_model(sums, *file); });
  }

 private:
  void start() {
    std::unique_ptr<RecordReader> reader;
    on_root(ranks_, [&] {
      reader = std::make_unique<PldaCorpusReader>(flags_.training_data_file, &seen_, console_);
    });
    RecordStream records(std::move(reader), {}, ranks_);
    ModelOptions options;
    options.topics = flags_.num_topics;
    options.alpha = flags_.alpha;
    options.beta = flags_.beta;
    options.seed = flags_.seed;
    settings_ = resolve_settings(options, nullptr, nullptr, cluster_, console_);
    corpus_ = load_corpus(records, {.num_shards = settings_.shards}, {ranks_, threads_});
    ReadOptions named;
    named.paths = {flags_.training_data_file};
    together(ranks_, [&] { check_trainable(*corpus_, named); });
    Messages silence;
    check_memory(training_memory(settings_, *corpus_, threads_.size()), cluster_, ranks_, silence);
    trainer_ = make_trainer(settings_, starting_setup(settings_, nullptr), *corpus_, MergeMethod::automatic,
                            {ranks_, threads_}, console_);
    trainer_->sweep(1);  // In place of the old tools' random start.
  }

  /// The old tools' measure: the sum over tokens of ln p(word | the document's mix).
  double log_likelihood() {
    const TopicModel model = whole_model(settings_, *corpus_, *trainer_);
    double sum = 0;
    std::vector<double> counts(flags_.num_topics);
    for (std::size_t local = 0; local < corpus_->shards.size(); ++local) {
      const NextDocument next = trainer_->document_topics(local);
      corpus_->shards[local].for_each([&](std::size_t, const std::vector<Term>& terms) {
        std::ranges::fill(counts, 0);
        next(counts);
        sum += log_probability(model, counts, terms);
      });
    }
    const std::vector<double> by_rank = all_gather_values(ranks_, sum);
    return std::accumulate(by_rank.begin(), by_rank.end(), 0.0);
  }

  ModelCounts plus_counts(const ModelCounts& sums) const {
    ModelCounts next(flags_.num_topics);
    std::vector<TopicCount> row;
    trainer_->for_each_row([&](WordId word, std::span<const TopicCount> counts) {
      row.assign(counts.begin(), counts.end());
      row.insert(row.end(), sums.of_word(word).begin(), sums.of_word(word).end());
      collect_row(row);
      next.add_word(row);
    });
    return next;
  }

  void write_model(const ModelCounts& sums, AtomicFile& file) const {
    std::vector<std::string_view> words;
    for (std::size_t word = 0; word < seen_.size(); ++word) words.push_back(seen_[word_at(word)]);
    if (!averages_) std::ranges::sort(words);
    const auto num_summed = static_cast<double>(averages_ ? flags_.iterations - flags_.burn_in : 1);
    for (const std::string_view word : words) {
      std::vector<TopicCount> row;
      if (const auto id = corpus_->lexicon.words.find(word))
        row.assign(sums.of_word(*id).begin(), sums.of_word(*id).end());
      for (TopicCount& cell : row) cell.count /= num_summed;
      file.write(plda_row(word, row, flags_.num_topics, averages_ ? six_digits : exact_count));
    }
    file.commit();
  }

  bool averages_;
  const PldaFlags& flags_;
  Communicator& ranks_;
  Console& console_;
  Cluster cluster_;
  ThreadPool threads_;
  Vocabulary seen_;
  RunSettings settings_;
  std::optional<Corpus> corpus_;
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace

int run_plda_trainer(PldaProgram program, const std::vector<std::string>& words) {
  const auto body = [&](Communicator& ranks, Console& console) {
    if (const auto help = plda_help(program, words)) {
      console.result(*help);
      return exit_done;
    }
    check_ranks_agree(ranks, {{"the command line", fmt::to_string(fmt::join(words, " "))}});
    PldaFlags flags;
    together(ranks, [&] { flags = parse_plda_flags(program, words, console); });
    PldaTraining(program, flags, ranks, console).run();
    return exit_done;
  };
  return run_program(program == PldaProgram::lda ? "lda" : "mpi_lda", body, plda_failure);
}

}  // namespace adlda
