#include "cli/command.h"
#include "cli/topic_table.h"
#include "trends/change.h"

namespace adlda {
namespace {

std::string as_json(const std::vector<TopicChange>& changes) {
  Json rows = Json::array();
  for (const TopicChange& change : changes) {
    rows.push_back({{"topic", change.topic ? Json(*change.topic) : Json()},
                    {"old_topic", change.old_topic ? Json(*change.old_topic) : Json()},
                    {"status", name_of(change.status)},
                    {"distance", change.distance},
                    {"share_before", change.share_before},
                    {"share_after", change.share_after},
                    {"words_before", change.words_before},
                    {"words_after", change.words_after}});
  }
  return json_text(rows);
}

}  // namespace

void diff_main(Context& context) {
  const std::vector<std::string>& paths = context.input.paths;
  const TopicModel before = load_model(paths[0], context.guard());
  const std::vector<TopicChange> changes =
      diff_models(before, paths[0], load_model(paths[1], context.guard()), paths[1], context.console);
  context.console.result(context.input[opt::json] ? as_json(changes) : change_table(changes, false));
}

}  // namespace adlda
