#include "base/json.h"
#include "cli/command.h"
#include "cli/topic_table.h"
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
    if (after.num_topics() < before.num_topics()) {
      throw InputError(
          fmt::format("{} has fewer topics than {}, so it is no update of it", paths[1], paths[0]),
          "name the older model first");
    }
    // The first release's updates do not know their line, so this cannot be an error.
    if (before.line() != after.line())
      context.console.warn(fmt::format(
          "{} is not known to be an update of {}, so a topic's number may mean nothing", paths[1], paths[0]));
    const std::vector<TopicChange> changes = topic_changes(before, after);
    context.console.result(json_ ? as_json(changes) : change_table(changes, SIZE_MAX));
    return exit_done;
  }

 private:
  static std::string as_json(const std::vector<TopicChange>& changes) {
    Json rows = Json::array();
    for (const TopicChange& change : changes) {
      rows.push_back({{"topic", change.topic},
                      {"status", name_of(change.status)},
                      {"distance", change.distance},
                      {"share_before", change.share_before},
                      {"share_after", change.share_after},
                      {"words_before", change.words_before},
                      {"words_after", change.words_after}});
    }
    return json_text(rows);
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<DiffCommand>(); }

}  // namespace adlda
