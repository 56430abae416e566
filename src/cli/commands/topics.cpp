#include "cli/command.h"
#include "cli/topic_table.h"

namespace adlda {
namespace {

std::string as_json(const std::vector<TopicSummary>& topics) {
  Json rows = Json::array();
  for (const TopicSummary& topic : topics) {
    Json words = Json::array();
    for (std::size_t i = 0; i < topic.words.size(); ++i)
      words.push_back({{"word", topic.words[i]}, {"probability", topic.probabilities[i]}});
    rows.push_back({{"topic", rows.size()},
                    {"name", topic.name},
                    {"hidden", topic.edits.is_hidden},
                    {"share", topic.share},
                    {"alpha", topic.alpha},
                    {"words", std::move(words)}});
    if (topic.edits.merged_into) rows.back()["merged_into"] = to_index(*topic.edits.merged_into);
  }
  return json_text(rows);
}

std::string as_text(const std::vector<TopicSummary>& topics) {
  std::string table = "topic   share  words\n";
  for (std::size_t k = 0; k < topics.size(); ++k)
    table += fmt::format("{:5} {:6.2f}%  {}\n", k, 100 * topics[k].share,
                         labelled(topics[k].edits, topics[k].words));
  return table;
}

}  // namespace

void topics_main(Context& context) {
  const std::vector<TopicSummary> topics =
      summarize_topics(context.take_model(), context.input[opt::listed_words]);
  context.console.result(context.input[opt::json] ? as_json(topics) : as_text(topics));
}

}  // namespace adlda
