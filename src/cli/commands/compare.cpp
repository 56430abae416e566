#include <boost/algorithm/string/split.hpp>

#include "base/white_space.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/shared_options.h"
#include "cli/topic_table.h"
#include "io/own_files.h"
#include "jobs/comparison.h"

namespace adlda {
namespace {

/// A flag with several values between commas. `make` binds the flag for one value to a variable.
template <class T, class Make>
Option commas_option(Make make, std::vector<T>& target) {
  std::optional<T> unused;
  Option list = make(unused);
  list.value_name += "[,...]";
  list.set = [make, &target](const std::string& text) {
    std::vector<std::string> parts;
    boost::split(parts, text, [](char byte) { return byte == ','; });
    target.clear();
    for (const std::string& part : parts) {
      std::optional<T> value;
      make(value).set(std::string(trim(part)));
      if (std::ranges::count(target, *value) == 0) target.push_back(*value);
    }
  };
  return list;
}

class CompareCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {
        "compare",
        "CORPUS...",
        "Train every combination of K, algorithm and weighting, and tabulate time and quality. Of several K, "
        "it recommends one. Run it again to resume.",
        "adlda compare posts.txt --topics 50,100,200 --algorithms gibbs --out sweep",
        1,
        SIZE_MAX,
        Parallelism::one_job};
  }

  Options options() override {
    TrainOptions& shared = compare_.shared;
    return Options{
               text_option("test", "FILE", "held-out text (default: a tenth of the corpus)",
                           shared.test_file),
               commas_option(
                   [](auto& one) {
                     return number_option("topics", "K", "the numbers of topics", one, topics_range);
                   },
                   compare_.topics)
                   .required(),
               commas_option(
                   [](auto& one) { return choice_option("algorithms", "default: all but mixture", one); },
                   compare_.algorithms),
               commas_option([](auto& one) { return choice_option("weightings", "default tf", one); },
                             compare_.weightings),
               text_option("out", "DIR",
                           "gets each run's folder, comparison.json, and comparison.html with the plot",
                           shared.out)
                   .required(),
               switch_option("json", "write JSON", json_),
           } +
           schedule_options(shared) + reading_options(shared.read) + tokenizer_options(shared.text) +
           filter_options(shared.text);
  }

  int run(Context& context) override {
    compare_.shared.read.paths = context.operands;
    compare_.shared.read.skipped_folder = compare_.shared.out;
    Progress progress(context.console, ProgressStyle::automatic);
    std::vector<ComparedRun> runs;
    try {
      runs = run_comparison(compare_, context.cluster, context.stoppable_workers(), progress, progress);
    } catch (const StoppedOnRequest& stop) {
      context.console.note(fmt::format("{}; the same command goes on", stop.what()));
      return exit_stopped;
    }
    context.console.note(
        fmt::format("\nthe plot is in {}\n",
                    (std::filesystem::path(compare_.shared.out) / comparison_page_name).string()));
    context.console.result(json_ ? json_text(comparison_json(runs)) : as_text(runs));
    return exit_done;
  }

 private:
  static std::string as_text(const std::vector<ComparedRun>& runs) {
    std::string text =
        "algorithm  weighting  topics   seconds      PMI   median     NPMI  perplexity  diversity  good "
        "topics\n";
    for (const ComparedRun& run : runs) {
      const Evaluation& scores = run.evaluation;
      text += fmt::format("{:<10} {:<10} {:6} {:9.1f} {:8.3f} {:8.3f} {:8.3f} {:>11} {:10.3f} {:>12}\n",
                          name_of(run.algorithm), name_of(run.weighting), run.topics, run.seconds,
                          scores.mean.pmi, scores.mean.pmi_median, scores.mean.npmi,
                          scores.perplexity ? fmt::format("{:.1f}", *scores.perplexity) : "-",
                          scores.diversity, run.good_topics ? std::to_string(*run.good_topics) : "-");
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

  CompareOptions compare_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compare() { return std::make_unique<CompareCommand>(); }

}  // namespace adlda
