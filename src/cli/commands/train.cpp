#include "cli/command.h"
#include "cli/progress.h"
#include "cli/topic_table.h"
#include "jobs/evaluation.h"
#include "jobs/training.h"

namespace adlda {
namespace {

std::string_view why(Ending ending) {
  return ending == Ending::converged     ? "the likelihood had converged"
         : ending == Ending::unconverged ? "the limit; a larger --sweeps may gain more"
                                         : "all that were to be made";
}

/// Ten topics at even steps from the most coherent to the least, as a fair sample.
std::string summary(const TrainingResult& result) {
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

}  // namespace

void train_main(Context& context) {
  Progress progress(context.console, context.input);
  const Stopwatch clock;
  TrainingResult result;
  try {
    result =
        run_training(context.input, {}, context.cluster, context.stoppable_workers(), progress, progress);
  } catch (const StoppedOnRequest& stop) {
    context.console.note(fmt::format("{}; go on with --resume", stop.what()));
    context.exit_status = exit_stopped;
    return;
  }
  const bool is_update = context.input.has(opt::from);
  progress.say(fmt::format("wrote {} after {}{}",
                           (std::filesystem::path(context.input[opt::run_folder]) / model_file_name).string(),
                           as_duration(clock.seconds()),
                           is_update ? "" : "; `adlda topics` lists all its topics"));
  for (const TopicChange& change : result.changes) {
    if (change.status != TopicStatus::changed) continue;
    progress.warn(
        fmt::format("topic {} has changed its meaning, from `{}` to `{}`; a larger --new-topics gives new "
                    "things a number of their own",
                    change.topic.value_or(0), printable(change.words_before), printable(change.words_after)));
  }
  progress.note(
      fmt::format("training ended after {}: {}", counted(result.sweeps, "sweep"), why(result.ending)));
  const std::string mixes = context.input[opt::doc_topics];
  if (mixes != "-" && mixes != "/dev/stdout")
    context.console.summary((shows_pmi(context.input) ? summary(result) : "") +
                            category_table(result.categories) +
                            (is_update ? change_table(result.changes, true) : ""));
}

}  // namespace adlda
