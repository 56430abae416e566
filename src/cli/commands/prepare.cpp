#include "cli/command.h"
#include "jobs/preparation.h"

namespace adlda {
namespace {

void prepare_main(Context& context) {
  const std::uint64_t records =
      prepare_corpus(context.input, {}, context.input[opt::out], context.workers, context.console);
  context.console.note(fmt::format("wrote {} to {}", counted(records, "record"), context.input[opt::out]));
}

}  // namespace

Command prepare_command() {
  return {.name = "prepare",
          .operands = "CORPUS...",
          .summary = "Tokenize a corpus once, into a file that every command takes as its CORPUS.",
          .example = "adlda prepare posts.csv --tokenizer weibo --min-docs 5 --out posts.corpus",
          .groups = {&opt::reading, &opt::tokenizing, &opt::filters, &opt::weights, &opt::file_output,
                     &opt::threading},
          .run = prepare_main};
}

}  // namespace adlda
