#include "cli/command.h"
#include "cli/topic_table.h"
#include "jobs/trending.h"

namespace adlda {
namespace {

std::string as_json(Trends trends) {
  for (std::vector<double>& shares : trends.shares) {
    for (double& share : shares) share = rounded(share, 7);
  }
  Json bursts = Json::array();
  for (const auto& [period, burst] : trends.bursts) {
    bursts.push_back({{"period", period},
                      {"topic", burst.topic},
                      {"score", rounded(burst.score, 6)},
                      {"share", rounded(burst.share, 4)},
                      {"usual_share", rounded(burst.usual_share, 4)}});
  }
  return json_text({{"periods", trends.periods},
                    {"documents", trends.documents},
                    {"shares", trends.shares},
                    {"bursts", bursts},
                    {"names", trends.names}});
}

std::string as_text(const Trends& trends, const TopicModel& model, const Options& options) {
  std::string text = fmt::format("{} in {} from {} to {}\n", counted(trends.bursts.size(), "burst"),
                                 counted(trends.periods.size(), name_of(options[opt::period])),
                                 trends.periods.front(), trends.periods.back());
  if (trends.bursts.empty()) return text;
  const WordLists words = spelt_out(find_top_words(model, 8), model.lexicon.words);
  text += fmt::format("\n{:{}} topic  share  usual  score  words\n", "period", trends.periods[0].size());
  for (const auto& [period, burst] :
       std::span(trends.bursts).first(std::min(options[opt::listed_bursts], trends.bursts.size()))) {
    text += fmt::format("{} {:5} {:5.1f}% {:5.1f}% {:6.0f}  {}\n", period, burst.topic, 100 * burst.share,
                        100 * burst.usual_share, burst.score,
                        labelled(model.curation.of(burst.topic), words[burst.topic]));
  }
  return text;
}

}  // namespace

void trends_main(Context& context) {
  const TopicModel model = context.take_model();
  const Trends trends = follow_topics(model, context.input, context.workers, context.console);
  if (context.workers.ranks.is_root())
    context.console.result(context.input[opt::json] ? as_json(trends)
                                                    : as_text(trends, model, context.input));
}

}  // namespace adlda
