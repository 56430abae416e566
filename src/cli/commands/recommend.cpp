#include "cli/command.h"
#include "jobs/recommendation.h"

namespace adlda {
namespace {

class RecommendCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"recommend",
            "",
            "For each mix in one output of infer, find the most similar ones in another.",
            "adlda recommend --for users.jsonl --from posts.jsonl --top 20 --exclude seen.tsv",
            0,
            0,
            Parallelism::threads};
  }

  Options options() override {
    return {
        text_option("for", "FILE", "the queries", recommend_.queries_file).required(),
        text_option("from", "FILE", "the candidates; if it is the same file, no query matches its own id",
                    recommend_.candidates_file)
            .required(),
        number_option("top", "N", "matches for each query", recommend_.top, {1, 1e9}),
        text_option("exclude", "FILE",
                    "pairs to leave out: a query's id and a candidate's on each line, or an earlier output",
                    recommend_.exclusions_file)};
  }

  int run(Context& context) override {
    recommend(
        recommend_, context.workers.threads, [&](std::string_view lines) { context.console.result(lines); },
        context.console);
    return exit_done;
  }

 private:
  RecommendOptions recommend_;
};

}  // namespace

std::unique_ptr<Command> make_recommend() { return std::make_unique<RecommendCommand>(); }

}  // namespace adlda
