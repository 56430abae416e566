#include "cli/command.h"
#include "cli/progress.h"
#include "cli/topic_table.h"
#include "jobs/comparison.h"

namespace adlda {
namespace {

std::string as_text(const std::vector<ComparedRun>& runs) {
  std::string text =
      "algorithm  weighting  topics   seconds      PMI   median     NPMI  perplexity  diversity  good "
      "topics\n";
  for (const ComparedRun& run : runs) {
    const Evaluation& scores = run.evaluation;
    text += fmt::format("{:<10} {:<10} {:6} {:9.1f} {:8.3f} {:8.3f} {:8.3f} {:>11} {:10.3f} {:>12}\n",
                        name_of(run.algorithm), name_of(run.weighting), run.topics, run.seconds,
                        scores.mean.pmi, scores.mean.pmi_median, scores.mean.npmi,
                        scores.perplexity ? fmt::format("{:.1f}", *scores.perplexity) : "-", scores.diversity,
                        run.good_topics ? std::to_string(*run.good_topics) : "-");
  }
  for (const ComparedRun& run : runs) {
    if (!run.recommendation.empty())
      text += fmt::format("\nK = {} is recommended: {}.\n", run.topics, run.recommendation);
  }
  text += "\nThe first run's largest topics, each with the most similar topic of every other run:\n";
  for (std::size_t rank = 0; rank < std::min<std::size_t>(5, runs[0].top_topics.size()); ++rank) {
    text += '\n';
    for (const ComparedRun& run : runs)
      text += fmt::format("{:<24} {}\n", run.name, printable(run.top_topics[rank]));
  }
  return text;
}

}  // namespace

void compare_main(Context& context) {
  Progress progress(context.console, Options());
  std::vector<ComparedRun> runs;
  try {
    runs = run_comparison(context.input, context.cluster, context.stoppable_workers(), progress, progress);
  } catch (const StoppedOnRequest& stop) {
    context.console.note(fmt::format("{}; the same command goes on", stop.what()));
    context.exit_status = exit_stopped;
    return;
  }
  context.console.note(
      fmt::format("\nthe plot is in {}\n",
                  (std::filesystem::path(context.input[opt::run_folder]) / comparison_page_name).string()));
  context.console.result(context.input[opt::json] ? json_text(comparison_json(runs)) : as_text(runs));
}

}  // namespace adlda
