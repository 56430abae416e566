#include "cli/command.h"
#include "jobs/inference.h"

namespace adlda {
namespace {

void infer_main(Context& context) {
  const TopicModel model = context.take_model();
  run_inference(model, context.input, context.workers, context.console);
}

}  // namespace

Command infer_command() {
  return {.name = "infer",
          .operands = "MODEL CORPUS...",
          .summary =
              "Find the topics of new documents: one row for each, in order. On a pipe, each line is "
              "answered as it comes.",
          .example = "adlda infer run posts.csv --group-by author --out users.jsonl",
          .min_operands = 2,
          .groups = {&opt::reading, &opt::mix_output, &opt::tokenizing, &opt::inference, &opt::threading},
          .run = infer_main};
}

}  // namespace adlda
