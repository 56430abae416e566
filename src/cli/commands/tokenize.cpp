#include "cli/command.h"
#include "jobs/tokenizing.h"

namespace adlda {
namespace {

void tokenize_main(Context& context) { print_tokens(context.input, context.workers, context.console); }

}  // namespace

Command tokenize_command() {
  return {.name = "tokenize",
          .operands = "CORPUS...",
          .summary = "Print each document's tokens on a line, as train with the same flags would see them.",
          .example = "adlda tokenize posts.csv --tokenizer weibo | less",
          .groups = {&opt::reading, &opt::tokenizing, &opt::filters, &opt::borrowing, &opt::threading},
          .run = tokenize_main};
}

}  // namespace adlda
