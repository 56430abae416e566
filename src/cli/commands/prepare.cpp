#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/preparation.h"

namespace adlda {
namespace {

class PrepareCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"prepare",
            "CORPUS...",
            "Tokenise a corpus once, into a file that every command takes as its CORPUS.",
            "adlda prepare posts.csv --tokenizer weibo --min-docs 5 --out posts.corpus",
            1,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    return Options{text_option("out", "FILE.corpus", "the prepared corpus", out_).required()} +
           reading_options(read_) + tokenizer_options(text_) + filter_options(text_) +
           Options{weighting_option(text_)};
  }

  int run(Context& context) override {
    read_.paths = context.operands;
    const std::uint64_t records =
        prepare_corpus(read_, text_, nullptr, out_, context.workers, context.console);
    context.console.note(fmt::format("wrote {} to {}", counted(records, "record"), out_));
    return exit_done;
  }

 private:
  ReadOptions read_;
  TextOptions text_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_prepare() { return std::make_unique<PrepareCommand>(); }

}  // namespace adlda
