#include "cli/command.h"
#include "cli/results_json.h"
#include "cli/shared_options.h"
#include "cli/topic_table.h"
#include "corpus/held_out.h"
#include "evaluate/review.h"
#include "model/model_file.h"

namespace adlda {
namespace {

class EvalCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"eval",
            "MODEL CORPUS...",
            "Score topics on text: PMI, NPMI, UMass, diversity and perplexity.",
            "adlda eval run held-out.txt",
            1,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    return Options{
               number_option("words", "N", "top words of each topic to score", num_words_, {2, 200}),
               switch_option("json", "write JSON", json_),
               text_option("topic-words", "FILE",
                           "score another tool's topics, one a line, in place of MODEL", topic_words_file_)} +
           inference_options(inference_) + reading_options(read_) + tokenizer_options(text_);
  }

  int run(Context& context) override {
    const Evaluation result = topic_words_file_.empty() ? score_model(context) : score_lists(context);
    context.console.result(json_ ? evaluation_json(result, review_, edit_command_)
                                 : as_text(result) + advice());
    return exit_done;
  }

 private:
  Evaluation score_model(Context& context) {
    read_.paths = context.operands_from(1);
    run_on_all_ranks(context.workers.ranks, [&] {
      if (read_.paths.empty())
        throw InputError("eval needs MODEL CORPUS...", "add the text to score the topics on");
    });
    const TopicModel model = load_model(context.operands[0], context.workers.ranks);
    const Corpus text = load_held_out(read_, text_, &model.text, context.workers, context.console);
    inference_.simd = context.cluster.common_simd();
    Evaluation result = evaluate_model(model, text, num_words_, inference_, context.workers);
    review_ = review_topics(model, result.scores);
    edit_command_ = review_.edit_command(context.operands[0]);
    warn_of_missing_words(result, text, context.console);
    return result;
  }

  Evaluation score_lists(Context& context) {
    read_.paths = context.operands;
    const Corpus text = load_held_out(read_, text_, nullptr, context.workers, context.console);
    Evaluation result =
        evaluate_lists(read_topic_words(topic_words_file_, read_.encoding, text.settings.tokenizer.kind,
                                        num_words_, context.workers.ranks),
                       text, context.workers);
    warn_of_missing_words(result, text, context.console);
    return result;
  }

  static std::string as_text(const Evaluation& result) {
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

  std::string advice() const {
    std::string text;
    for (const std::vector<std::size_t>& group : review_.duplicates)
      text += fmt::format("duplicates  {}\n", fmt::join(group, ", "));
    if (!review_.filler.empty()) text += fmt::format("filler      {}\n", fmt::join(review_.filler, ", "));
    return text.empty() ? text : fmt::format("{}\nIf you agree, this mends them:\n{}\n", text, edit_command_);
  }

  Review review_;
  std::string edit_command_;
  ReadOptions read_;
  TextOptions text_;
  InferenceOptions inference_;
  std::string topic_words_file_;
  std::size_t num_words_ = default_scored_words;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval() { return std::make_unique<EvalCommand>(); }

}  // namespace adlda
