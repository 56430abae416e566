#include "cli/command.h"
#include "cli/progress.h"
#include "cli/shared_options.h"
#include "cli/topic_table.h"
#include "jobs/evaluation.h"

namespace adlda {
namespace {

class TrainCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"train",
            "CORPUS... --topics K",
            "Train a model. DIR gets model.adlda, checkpoints/ and metrics.jsonl.",
            "mpirun -np 2 adlda train posts.txt --test held-out.txt --topics 100 --out run",
            1,
            SIZE_MAX,
            Parallelism::one_job};
  }

  Options options() override {
    return Options{
               number_option("topics", "K",
                             fmt::format("1 to {}; a checkpoint, --from or --seeds may give it", max_topics),
                             train_.model.topics, topics_range),
               text_option("out", "DIR", "the run's folder", train_.out).required(),
               choice_option("algorithm", "default gibbs; mixture gives each document one topic",
                             train_.model.algorithm),
               text_option("seeds", "FILE",
                           "lines of `name: word word`, which name and steer the first topics",
                           train_.seeds_file),
               text_option("test", "FILE", "held-out text for PMI (default: a sample of the training text)",
                           train_.test_file),
               switch_option("resume", "continue DIR's run, or start it if there is none", train_.resume),
               switch_option("take-over",
                             "with --resume: take DIR from a run that still holds it, which then stops",
                             train_.take_over),
               text_option("from", "MODEL", "start from this model, and keep its topic numbers",
                           train_.earlier_model),
               number_option("keep", "F",
                             fmt::format("with --from: the share of its counts that stays (default {}, or "
                                         "more where the new text is small beside the model)",
                                         RunSettings().keep),
                             train_.model.keep, {0, 1}),
               number_option("new-topics", "N", "with --from: add up to N topics for what no old one covers",
                             train_.model.new_topics, {0, max_topics}),
               text_option("doc-topics", "FILE", "also write the training documents' mixes, as infer would",
                           train_.document_topics_file),
               choice_option("progress", "live overwrites a line, as suits a terminal", style_),
           } +
           schedule_options(train_) + reading_options(train_.read) + tokenizer_options(train_.text) +
           filter_options(train_.text) + Options{weighting_option(train_.text)};
  }

  int run(Context& context) override {
    train_.read.paths = context.operands;
    train_.read.skipped_folder = train_.out;
    Progress progress(context.console, style_);
    const Stopwatch clock;
    TrainingResult result;
    try {
      result = run_training(train_, context.cluster, context.stoppable_workers(), progress, progress);
    } catch (const StoppedOnRequest& stop) {
      context.console.note(fmt::format("{}; go on with --resume", stop.what()));
      return exit_stopped;
    }
    progress.note(fmt::format("wrote {} after {}; `adlda topics` lists all its topics",
                              (std::filesystem::path(train_.out) / "model.adlda").string(),
                              as_duration(clock.seconds())));
    for (const TopicChange& change : result.changes) {
      if (change.status != TopicStatus::changed) continue;
      progress.warn(fmt::format(
          "topic {} has changed its meaning, from `{}` to `{}`; {} gives new things a number of their own",
          change.topic, printable(change.words_before), printable(change.words_after),
          train_.model.new_topics ? "a larger --new-topics" : "--new-topics"));
    }
    progress.note(
        fmt::format("training ended after {}: {}", counted(result.sweeps, "sweep"), why(result.ending)));
    const std::string& mixes = train_.document_topics_file;
    if (mixes != "-" && mixes != "/dev/stdout")
      context.console.summary(summary(result) +
                              (result.changes.empty()
                                   ? ""
                                   : fmt::format("\n{}", change_table(result.changes, faded_topics_shown))));
    return exit_done;
  }

 private:
  static constexpr std::size_t faded_topics_shown = 10;

  static std::string_view why(Ending ending) {
    return ending == Ending::converged     ? "the likelihood had settled"
           : ending == Ending::unconverged ? "the limit; a larger --sweeps may gain more"
                                           : "all that were to be made";
  }

  /// Ten topics spread evenly from the best to the worst, so that they give a fair picture.
  static std::string summary(const TrainingResult& result) {
    const std::vector<std::size_t> order = weakest_first(result.scores);
    const std::size_t num_shown = std::min<std::size_t>(10, order.size());
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < num_shown; ++i)
      shown.push_back(order[order.size() - 1 - i * order.size() / num_shown]);
    const Coherence mean = mean_of(result.scores);
    return topic_table(result.topics, result.scores, shown, result.curation) +
           fmt::format("{:>5} {:7.3f} {:7.3f}  of {}\n", "mean", mean.pmi, mean.npmi,
                       counted(order.size(), "topic"));
  }

  TrainOptions train_;
  ProgressStyle style_ = ProgressStyle::automatic;
};

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<TrainCommand>(); }

}  // namespace adlda
