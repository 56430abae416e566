#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/mix_file.h"
#include "model/model_file.h"

namespace adlda {
namespace {

class InferCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"infer",
            "MODEL CORPUS...",
            "Find the topics of new documents: one row for each, in order. On a pipe, each line is answered "
            "as it comes.",
            "adlda infer run posts.csv --group-by author --out users.jsonl",
            2,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    return Options{
               text_option(
                   "out", "FILE",
                   "JSON Lines, or the dense matrix if it ends in .csv or .npy (default: standard output)",
                   out_),
               number_option("min-share", "F", "leave smaller shares out of JSON Lines; 0 keeps all",
                             min_share_, {0, 1})} +
           inference_options(inference_) + reading_options(read_) + tokenizer_options(text_);
  }

  int run(Context& context) override {
    read_.paths = context.operands_from(1);
    const TopicModel model = load_model(context.operands[0], context.workers.ranks);
    inference_.simd = context.cluster.common_simd();
    RecordStream records(read_, text_, &model.text, context.workers, context.console);
    run_inference(model, records, inference_, out_, min_share_, context.workers, context.console);
    return exit_done;
  }

 private:
  ReadOptions read_;
  TextOptions text_;
  InferenceOptions inference_;
  std::string out_;
  double min_share_ = default_min_share;
};

}  // namespace

std::unique_ptr<Command> make_infer() { return std::make_unique<InferCommand>(); }

}  // namespace adlda
