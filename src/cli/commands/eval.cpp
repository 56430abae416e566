#include "cli/command.h"
#include "cli/topic_table.h"
#include "evaluate/review.h"
#include "jobs/evaluation.h"

namespace adlda {
namespace {

std::string as_text(const Evaluation& result) {
  std::vector<std::size_t> all(result.topics.size());
  std::iota(all.begin(), all.end(), 0);
  const Coherence& mean = result.mean;
  return fmt::format(
      "{}\nPMI         {:.3f} (median {:.3f})\nNPMI        {:.3f} (median {:.3f})\nUMass       "
      "{:.3f}\ndiversity   {:.3f}\n{}weakest     {}\n",
      topic_table(result.topics, result.scores, all, result.curation), mean.pmi, mean.pmi_median, mean.npmi,
      mean.npmi_median, mean.umass, result.diversity,
      result.perplexity ? fmt::format("perplexity  {:.1f}\n", *result.perplexity) : "",
      fmt::join(result.weakest_few(), ", "));
}

std::string advice(const Review& review, const std::string& edit_command) {
  std::string text;
  for (const std::vector<std::size_t>& group : review.duplicates)
    text += fmt::format("duplicates  {}\n", fmt::join(group, ", "));
  if (!review.filler.empty()) text += fmt::format("filler      {}\n", fmt::join(review.filler, ", "));
  return text.empty() ? text : fmt::format("{}\nIf you agree, this fixes them:\n{}\n", text, edit_command);
}

std::string as_json(const Evaluation& result, const std::string& edit_command) {
  Json all = measures_json(result);
  all["weakest"] = result.weakest_few();
  all["duplicates"] = result.review.duplicates;
  all["filler"] = result.review.filler;
  all["edit"] = edit_command.empty() ? Json() : Json(edit_command);
  for (std::size_t topic = 0; topic < result.topics.size(); ++topic) {
    Json entry{{"topic", topic}};
    entry.update(measures_json(result.scores[topic]));
    entry["words"] = result.topics[topic];
    all["topics"].push_back(std::move(entry));
  }
  return json_text(all);
}

}  // namespace

void eval_main(Context& context) {
  const bool has_model = !context.input.has(opt::topic_words);
  const std::string path = has_model ? context.take_operand() : "";
  run_on_all_ranks(context.workers.ranks, [&] {
    if (context.input.paths.empty())
      throw InputError("eval needs MODEL CORPUS...", "add the text to score the topics on");
  });
  const Evaluation result = has_model ? run_evaluation(load_model(path, context.workers.ranks), context.input,
                                                       context.workers, context.console)
                                      : evaluate_word_lists(context.input, context.workers, context.console);
  const std::string edit_command = result.review.edit_command(path);
  context.console.result(context.input[opt::json] ? as_json(result, edit_command)
                                                  : as_text(result) + advice(result.review, edit_command));
}

}  // namespace adlda
