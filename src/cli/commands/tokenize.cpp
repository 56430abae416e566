#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/tokenising.h"

namespace adlda {
namespace {

class TokenizeCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"tokenize",
            "CORPUS...",
            "Print each document's tokens on a line, as train with the same flags would see them.",
            "adlda tokenize posts.csv --tokenizer weibo | less",
            1,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    return Options{text_option("model", "MODEL",
                               "tokenise as this model does, with the words that it has learned", model_)} +
           reading_options(read_) + tokenizer_options(text_) + filter_options(text_);
  }

  int run(Context& context) override {
    read_.paths = context.operands;
    print_tokens(read_, text_, model_, context.workers, context.console);
    return exit_done;
  }

 private:
  ReadOptions read_;
  TextOptions text_;
  std::string model_;
};

}  // namespace

std::unique_ptr<Command> make_tokenize() { return std::make_unique<TokenizeCommand>(); }

}  // namespace adlda
