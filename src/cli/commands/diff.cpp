#include "cli/command.h"
#include "cli/results_json.h"
#include "cli/topic_table.h"
#include "jobs/difference.h"
#include "model/model_file.h"

namespace adlda {
namespace {

class DiffCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"diff",
            "OLD NEW",
            "Show which topics are new, changed or faded between two models of one line of updates.",
            "adlda diff run-monday run-tuesday",
            2,
            2};
  }

  Options options() override { return {switch_option("json", "write JSON, with every topic", json_)}; }

  int run(Context& context) override {
    const std::vector<std::string>& paths = context.operands;
    const TopicModel before = load_model(paths[0]);
    const TopicModel after = load_model(paths[1]);
    const std::vector<TopicChange> changes = diff_models(before, paths[0], after, paths[1], context.console);
    context.console.result(json_ ? changes_json(changes) : change_table(changes, SIZE_MAX));
    return exit_done;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<DiffCommand>(); }

}  // namespace adlda
